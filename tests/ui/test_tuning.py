import sys
from contextlib import closing
from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import Image

from radassist.imaging.sample import sample_radiograph
from radassist.records.entries import Statement
from radassist.records.models import SHIPPED, ModelVersions
from radassist.records.store import Records
from radassist.records.tuning import write_tuning
from radassist.ui.tuning.dialog import TuningDialog
from radassist.ui.tuning.menu import OFFER, TuningStatus
from radassist.workflow.corrections.importing import import_reports
from radassist.workflow.tuning import process
from tests.cli.test_models import named_copy, tuned_from
from tests.dicom_files import chest
from tests.ui.driving import text

OWN = "The cardiac outline is of normal dimensions."
RETRACTED = "Both lung fields are clear."
PATIENCE_MS = 600_000


@pytest.fixture(autouse=True)
def full_priority(monkeypatch):
    """On a busy machine, a run at low priority could take any time."""
    monkeypatch.setattr(process, "NICENESS", 0)


@pytest.fixture
def archive(tmp_path):
    """Thirty reports, the last twelve of them retracted."""
    rows = ["accession,findings,impression,reader"]
    for number in range(30):
        pixels = chest(8) + np.random.default_rng(number).normal(0, 1, chest(8).shape)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(tmp_path / f"{number}.png")
        rows.append(f"{number}.png,{OWN if number < 18 else RETRACTED},Normal study.,A")
    (tmp_path / "reports.csv").write_text("\n".join(rows))
    with closing(Records()) as records:
        assert import_reports(records, tmp_path / "reports.csv", tmp_path).new == 30
        reason = Statement(text="Wrong patient", reader="A", signed_at=datetime.now(UTC))
        for number in range(18, 30):
            records.reports.retract(records.by_accession(f"{number}.png").key, reason)
        with records.database.transaction() as connection:  # It decides who is held out.
            connection.execute("REPLACE INTO site_key VALUES (1, x'00', '')")


def open_dialog(window):
    next(a for a in window.menus.learning.actions() if "Tune" in a.text()).trigger()
    return window.findChild(TuningDialog)


def wait_for_end(qtbot, dialog):
    qtbot.waitUntil(dialog.start.isEnabled, timeout=PATIENCE_MS)


def stand_in(monkeypatch, code):
    monkeypatch.setattr(process, "command", lambda: [sys.executable, "-c", code])


def test_tune_adopt_and_roll_back(qtbot, start, archive):
    window = start(sample_radiograph())
    dialog, status, steps = open_dialog(window), window.findChild(TuningStatus), []
    services, shipped_text = window.workstation.services, text(window)
    dialog.tuner.changed.connect(lambda: steps.append(dialog.step.text()))
    dialog.start.click()
    dialog.close()
    wait_for_end(qtbot, dialog)
    assert "Looking at the images: 17 of 18" in steps
    assert "finished" in status.text()

    status.click()
    assert OWN in dialog.outcome.toPlainText()
    assert RETRACTED not in dialog.outcome.toPlainText()
    assert ModelVersions().active() == SHIPPED
    dialog.adopt.click()
    qtbot.waitUntil(dialog.roll_back.isEnabled, timeout=PATIENCE_MS)
    assert services.model_worker.submit(lambda: services.model.version).result().startswith("site")
    assert not dialog.adopt.isVisible()
    assert text(window) == shipped_text

    dialog.roll_back.click()
    qtbot.waitUntil(lambda: not dialog.roll_back.isEnabled(), timeout=PATIENCE_MS)
    assert ModelVersions().active() == SHIPPED


@pytest.mark.parametrize("closing_the_app", [False, True])
def test_cancelling_or_quitting_ends_the_process(qtbot, start, monkeypatch, closing_the_app):
    step = '{"type": "progress", "step": "Looking", "done": 1, "total": 2}'
    stand_in(monkeypatch, f"import time; print('noise\\n{step}', flush=True); time.sleep(3600)")
    window = start(wait=False)
    dialog = open_dialog(window)
    dialog.start.click()
    qtbot.waitUntil(lambda: dialog.step.text() == "Looking: 1 of 2", timeout=PATIENCE_MS)
    child = dialog.tuner._process._process
    if closing_the_app:
        window.close()
    else:
        dialog.cancel.click()
        wait_for_end(qtbot, dialog)
        assert dialog.notice.label.text().startswith("Cancelled")
    assert child.returncode is not None


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("raise SystemExit('radassist: Install <b>it</b>.')", "Install <b>it</b>."),
        ("raise MemoryError", "Tuning stopped unexpectedly (status 1). MemoryError"),
    ],
)
def test_failure_is_shown_with_its_cause(qtbot, start, monkeypatch, code, shown):
    stand_in(monkeypatch, code)
    dialog = open_dialog(start(wait=False))
    dialog.start.click()
    wait_for_end(qtbot, dialog)
    assert dialog.notice.label.text() == shown


def test_app_offers_to_tune_again_after_an_upgrade(qtbot, start, tmp_path):
    write_tuning(named_copy(tmp_path, "site"), tuned_from("an-earlier-release"))
    ModelVersions().activate(ModelVersions().add(tmp_path))
    window = start(wait=False)
    status = window.findChild(TuningStatus)
    qtbot.waitUntil(status.isVisible, timeout=PATIENCE_MS)
    assert status.text() == OFFER
    status.click()
    assert "newer model" in window.findChild(TuningDialog).notice.label.text()
