import threading
from dataclasses import replace

import pytest

from benchmarks.crowd import fill_worklist
from radassist.drafting.draft import Draft, Status
from radassist.records.entries import Work
from radassist.records.worklist import Order, Worklist
from radassist.reporting.report import Report
from radassist.ui import bounce
from radassist.workflow.worklist import PAGE
from tests.dicom_files import chest, write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import (
    PATIENCE_MS,
    listed,
    open_accession,
    press,
    type_at_end,
    wait_for_worklist,
    wait_until_ready,
)


@pytest.fixture
def three(drafted):
    """A1 has waited longest."""
    return [drafted(draft_with(), f"A{n}", StudyTime=f"0{n}00") for n in (1, 2, 3)]


def sign(qtbot, window):
    wait_until_ready(qtbot, window)
    reading = window.workstation.reading
    qtbot.waitUntil(lambda: not reading.open_items, timeout=PATIENCE_MS)
    press(qtbot, window, "Ctrl+Return")
    assert reading.signed
    wait_for_worklist(qtbot, window)


def test_rows_give_patient_accession_date_and_status_and_never_normal(qtbot, start, drafted, three):
    declined = Draft(status=Status.DECLINED, model="", views=("other",), reason="A knee.")
    knee = drafted(declined, "A4", PatientName="<b>Bold^Ann", StudyTime="0400")
    window = start(*three, knee)
    sign(qtbot, window)
    qtbot.waitUntil(lambda: open_accession(window) == "A2")
    type_at_end(qtbot, window, " Begun.")
    window.workstation.save()
    assert listed(qtbot, window) == [
        "Sample, Adult, A2, 14 Mar 2026 02:00, In progress",
        "Sample, Adult, A3, 14 Mar 2026 03:00, New",
        "<b>Bold, Ann, A4, 14 Mar 2026 04:00, Declined",
        "Sample, Adult, A1, 14 Mar 2026 01:00, Signed",
    ]
    assert window.studies.count.text() == "3 to read of 4"


def test_the_most_urgent_study_opens_and_the_model_ranks_only_on_request(
    qtbot, start, drafted, three
):
    suspect = drafted(draft_with(pneumothorax="present"), "A4", StudyTime="0400")
    urgent = drafted(draft_with(), "A5", StudyTime="0500", RequestedProcedurePriority="STAT")
    window = start(*three, suspect, urgent)
    assert open_accession(window) == "A5"
    rows = listed(qtbot, window)
    assert "STAT, A5" in rows[0]
    assert "A4" in rows[-1]
    assert "Critical" not in "".join(rows)

    window.studies.set_order(Order.CRITICAL)
    rows = listed(qtbot, window)
    assert "A4, ▲ Critical?" in rows[1]
    assert "normal" not in "".join(rows).lower()
    assert open_accession(window) == "A5"


def test_one_key_signs_and_opens_the_next_until_none_is_left(qtbot, start, three, monkeypatch):
    monkeypatch.setattr(bounce, "DEAF_MS", 0)
    window = start(*three)
    wait_for_worklist(qtbot, window)
    press(qtbot, window, "Ctrl+J")
    for signed, then in (("A2", "A3"), ("A3", "A1"), ("A1", "A1")):
        assert open_accession(window) == signed
        assert window.report.editor.hasFocus()
        press(qtbot, window, "Ctrl+L")
        sign(qtbot, window)
        qtbot.waitUntil(lambda then=then: open_accession(window) == then)
    qtbot.waitUntil(lambda: "Nothing else" in window.statusBar().currentMessage())


def test_a_doubled_key_does_not_sign_the_next_patient(qtbot, start, three, monkeypatch):
    monkeypatch.setattr(bounce, "DEAF_MS", PATIENCE_MS)
    window = start(*three)
    sign(qtbot, window)
    qtbot.waitUntil(lambda: open_accession(window) == "A2")
    qtbot.waitUntil(lambda: not window.workstation.reading.open_items, timeout=PATIENCE_MS)
    press(qtbot, window, "Ctrl+Return")
    assert not window.workstation.reading.signed


def test_the_keyboard_steps_searches_and_opens(qtbot, start, three):
    window = start(*three)
    wait_for_worklist(qtbot, window)
    for keys, then in (("Alt+Up", "A1"), ("Alt+Down", "A2"), ("Ctrl+L", "A2"), ("Down", "A3")):
        press(qtbot, window, keys)
        assert open_accession(window) == then
    press(qtbot, window, "Ctrl+F")
    qtbot.keyClicks(window.focusWidget(), "a2")
    press(qtbot, window, "Return")
    qtbot.waitUntil(lambda: open_accession(window) == "A2", timeout=PATIENCE_MS)
    assert len(listed(qtbot, window)) == 1
    assert window.report.editor.hasFocus()

    press(qtbot, window, "Ctrl+F")
    press(qtbot, window, "Esc")
    assert len(listed(qtbot, window)) == 3


def test_new_studies_are_drafted_in_the_background(qtbot, start, three, tmp_path):
    window = start(*three, background=True)
    records = window.workstation.records
    study = window.workstation.reading.study
    path = write_dicom(tmp_path / "new.dcm", chest())
    image = replace(study.images[0], path=str(path), fingerprint="")
    arrived = replace(study, uid="2.25.7", accession="NEW", images=(image,))
    threading.Thread(target=window.workstation.add_studies, args=([arrived],)).start()
    qtbot.waitUntil(lambda: records.draft(arrived.key) is not None, timeout=PATIENCE_MS)
    assert records.draft(arrived.key).status is Status.DRAFTED
    assert any("NEW" in row for row in listed(qtbot, window))
    assert open_accession(window) == "A1"


def test_an_older_models_drafts_are_made_again_unless_begun(qtbot, start, three, model):
    window = start(*three)
    records = window.workstation.records
    begun, waiting = (records.by_accession(number).key for number in ("A2", "A3"))
    for key in (begun, waiting):
        records.save_draft(key, draft_with())
    records.reports.save_work(begun, Work(report=Report("Mine.")))
    window.close()

    records = start(three[0], background=True).workstation.records
    qtbot.waitUntil(lambda: records.draft(waiting).model == model.version, timeout=PATIENCE_MS)
    assert records.draft(begun) == draft_with()


def test_of_50_000_studies_only_those_on_show_are_loaded(qtbot, start, home, monkeypatch):
    fill_worklist(home, 50_000)
    loaded, rows = [], Worklist.rows
    monkeypatch.setattr(Worklist, "rows", lambda self, ids: loaded.extend(ids) or rows(self, ids))
    window = start(wait=False)
    wait_for_worklist(qtbot, window)
    assert window.studies.count.text() == "50,000 to read of 50,000"
    window.studies.table.scrollToBottom()
    window.grab()
    window.studies.search.setText("X049999")
    (row,) = listed(qtbot, window)
    assert "X049999" in row
    assert len(loaded) < 10 * PAGE
