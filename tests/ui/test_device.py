from radassist.drafting import accelerators
from radassist.drafting.devices import Device, Placement
from radassist.imaging.sample import sample_radiograph
from radassist.records.store import Records
from radassist.ui.app import open_window


def test_the_window_says_where_the_model_runs_and_why(qtbot, start, model, monkeypatch):
    window = start(sample_radiograph())
    assert window.device.isVisible()
    assert window.device.text() == f"Model on {model.placement.name}"

    fallen = Placement(reason="CUDA stopped working: <b>full</b>.", gpu_failed=True)
    monkeypatch.setattr(model.perception.encoder, "placement", fallen)
    qtbot.waitUntil(lambda: "CPU (the GPU did not work)" in window.device.text(), timeout=60_000)
    assert "CUDA stopped working: &lt;b&gt;full" in window.device.toolTip()


def test_a_device_that_cannot_be_had_is_named_in_place_of_a_draft(qtbot, monkeypatch):
    monkeypatch.setattr(accelerators, "installed_runtimes", list)
    qtbot.addWidget(window := open_window(Records(), [sample_radiograph()], device=Device.COREML))
    notice = window.report.notice.label
    qtbot.waitUntil(lambda: "Cannot use the device coreml" in notice.text(), timeout=60_000)
