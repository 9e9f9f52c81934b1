import shutil
from contextlib import closing
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from radassist.errors import RadAssistError
from radassist.exchange.training_export.folder import read_export
from radassist.records.corrections.cases import LoggedCases
from radassist.records.store import Records
from radassist.workflow.corrections.importing import import_reports
from tests.reporting.drafts import draft_with
from tests.site_records import everything_in, sign, write_study
from tests.ui.driving import PATIENCE_MS, text, type_at_end


def choose(window, entry):
    actions = window.menus.learning.actions()
    next(action for action in actions if action.text().replace("&", "").startswith(entry)).trigger()
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]


def run(qtbot, dialog):
    qtbot.mouseClick(dialog.start, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not dialog.running, timeout=PATIENCE_MS)
    return dialog.status.text()


@pytest.fixture
def window(start):
    return start(wait=False)


def test_a_signed_report_is_logged_though_its_source_has_gone(qtbot, start, drafted):
    path = drafted(draft_with())
    window = start(path)
    reading = window.workstation.reading
    type_at_end(qtbot, window, " Old right rib fracture.")
    reading.set_box("fracture", 0, (0.1, 0.2, 0.3, 0.4))
    path.unlink()
    reading.sign(despite=reading.open_items)

    entry = choose(window, "Corrections to this report")
    assert "added    Old right rib fracture." in entry.text.toPlainText()
    entry.close()
    page = choose(window, "Acceptance")
    qtbot.waitUntil(lambda: page.figures["Reports signed"].text() == "1", timeout=PATIENCE_MS)
    assert page.figures["Signed unchanged"].text() == "0%"
    assert page.mistakes.accessibleDescription() == "Fracture: 1"
    for plot in (page.over_time, page.mistakes):
        picture = plot.grab().toImage()
        body = [(x, y) for x in range(0, plot.width(), 2) for y in range(30, plot.height(), 2)]
        assert any(picture.pixelColor(*place).name() == "#f5c26b" for place in body)
    window.close()
    with closing(Records()) as records:
        (case,) = LoggedCases(records)
    assert case.images[0].boxes == {"fracture": (0.1, 0.2, 0.3, 0.4)}


def test_the_page_says_so_when_there_is_nothing_to_plot(qtbot, window):
    page = choose(window, "Acceptance")
    qtbot.waitUntil(lambda: page.note.text().startswith("No report"), timeout=PATIENCE_MS)


def test_import_then_export(qtbot, window, tmp_path):
    write_study(tmp_path / "images", "A1")
    table = tmp_path / "reports.csv"
    text = "accession;findings;impression;reader\nA1;Cardiomegaly.;;Zoë\n<b>A2;Clear.;;Zoë\n"
    table.write_text(text, encoding="cp1252")
    dialog = choose(window, "Import")
    assert run(qtbot, dialog) == "Choose the table."
    dialog.table.line.setText(str(table))
    dialog.images.line.setText(str(tmp_path / "images"))
    assert "is not UTF-8" in run(qtbot, dialog)
    dialog.encoding.setCurrentIndex(1)
    assert run(qtbot, dialog).startswith("Imported 1 report;")
    assert dialog.details.toPlainText() == "Row 3 (<b>A2): no image has this accession number."
    dialog.close()

    dialog = choose(window, "Export")
    dialog.folder.line.setText(str(tmp_path / "out"))
    assert run(qtbot, dialog).startswith("Exported 1 report and 1 image, de-identified.")
    assert len(list(read_export(tmp_path / "out"))) == 1


def test_back_up_and_restore(qtbot, start, home, tmp_path):
    window = start(wait=False)
    signed = sign(window.workstation.records, write_study(tmp_path, "A1"), "Clear.")
    window.workstation.services.update_settings(reader="Zoë")
    dialog = choose(window, "Back up")
    dialog.file.line.setText(str(tmp_path / "backup.zip"))
    assert run(qtbot, dialog).startswith("Backed up 1 signed report")
    window.close()
    shutil.rmtree(home)

    window = start(wait=False)
    dialog = choose(window, "Restore")
    dialog.file.line.setText(str(tmp_path / "backup.zip"))
    assert run(qtbot, dialog) == "Restored 1 study and 1 image."
    assert window.workstation.records.reports.signed(signed.key)
    assert window.workstation.reader == "Zoë"


def test_deleting_the_open_patient_clears_the_window_and_the_disk(qtbot, start, drafted, home):
    window = start(drafted(draft_with(), PatientName="Okafor^Ngozi"))
    type_at_end(qtbot, window, " Zebra sign.")
    dialog = choose(window, "Delete")
    qtbot.keyClicks(dialog.number, "A1")
    assert dialog.matches.currentItem().text().startswith("Okafor Ngozi, ID A1: 1 study")
    assert run(qtbot, dialog) == "Tick the box to confirm."
    dialog.sure.setChecked(True)
    qtbot.keyClick(dialog.number, Qt.Key.Key_Return)
    assert not dialog.running
    assert run(qtbot, dialog).startswith("Deleted 1 study.")
    assert window.workstation.reading is None
    window.close()
    assert not any(trace in everything_in(home) for trace in (b"Okafor", b"Zebra"))


@pytest.mark.parametrize("quitting", [False, True])
def test_a_task_stops_when_asked_or_when_the_app_closes(qtbot, window, quitting):
    begun, ended = Event(), Event()

    def endless(records, progress):
        try:
            while not ended.wait(0.01):
                begun.set()
                progress("Working", 1, 2)
        finally:
            ended.set()

    dialog = choose(window, "Export")
    dialog.run(endless, print)
    qtbot.waitUntil(begun.is_set, timeout=PATIENCE_MS)
    if quitting:
        window.close()
    else:
        dialog.stop.click()
        qtbot.waitUntil(lambda: dialog.status.text() == "Stopped.", timeout=PATIENCE_MS)
    assert ended.is_set()


@pytest.mark.parametrize("next_step", ["save", "refresh", "sign"])
def test_an_import_under_an_open_study_loses_no_words(qtbot, start, drafted, tmp_path, next_step):
    path, table = drafted(draft_with()), tmp_path / "reports.csv"
    table.write_text("accession,findings,impression,reader\nA1,From the archive.,,Zoe\n")
    window = start(path)
    workstation, reading = window.workstation, window.workstation.reading
    with closing(Records()) as records:
        assert import_reports(records, table, path).new == 1
    reading.insert_text("Old right rib fracture.")
    if next_step == "sign":
        with pytest.raises(RadAssistError, match="Nothing was signed"):
            reading.sign(despite=reading.open_items)
    else:
        getattr(workstation, next_step)()

    assert "From the archive." in text(window)
    assert window.report.editor.isReadOnly()
    assert "Old right rib fracture." in window.report.aftermath.addendum.toPlainText()
    assert "kept below" in reading.problem
    window.close()
    with closing(Records()) as records:
        assert "Old right rib fracture." in records.reports.unsigned_addendum(reading.study.key)
