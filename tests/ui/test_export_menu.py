from pathlib import Path

import pytest
from pydicom import dcmread
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from radassist.exchange.formats.sheet import UNSIGNED
from radassist.records.audit import audit_trail
from radassist.records.entries import Work
from radassist.records.store import Records
from radassist.reporting.report import Report
from tests import signed_reports as reports
from tests.checkers import pdf_text
from tests.signed_reports import SIGNS, TEXT
from tests.ui.driving import PATIENCE_MS, type_at_end

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(start, tmp_path):
    """Study A1 is signed and open. A2 has unsigned text."""
    signed = reports.write_study(tmp_path / "signed")
    unsigned = reports.write_study(tmp_path / "unsigned", AccessionNumber="A2", PatientID="P2")
    records = Records()
    records.add_studies([signed, unsigned])
    records.reports.sign(signed.key, reports.signed())
    records.save_draft(unsigned.key, reports.signed().draft)
    records.reports.save_work(unsigned.key, Work(report=Report("FINDINGS: Half a thought")))
    records.close()
    return start(Path(signed.images[0].path))


@pytest.fixture
def problems(window):
    found = []
    window.workstation.problems_found.connect(found.extend)
    return found


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The reader picks this folder, and takes the suggested name."""
    folder = tmp_path / "exports"
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: (str(folder / Path(given[2]).name), "")
    )
    return folder


def offered(window):
    (menu,) = (a.menu() for a in window.menus.file.actions() if a.text() == "&Export report")
    menu.aboutToShow.emit()
    actions = (action for action in menu.actions() if action.text() and action.isEnabled())
    return {action.text().replace("&", "").removesuffix("…"): action for action in actions}


def exports(window):
    trail = audit_trail(window.workstation.records.database)
    return [entry.action for entry in trail if entry.action.startswith("exported")]


def wait_for_exports(qtbot, window, count):
    qtbot.waitUntil(lambda: len(exports(window)) == count, timeout=PATIENCE_MS)


def press(window, key, modifiers):
    window.report.editor.setFocus()
    QTest.keyClick(window.report.editor, key, modifiers)


def test_a_signed_report_is_offered_in_every_format(qtbot, window, folder, tmp_path):
    written = {}
    for count, (label, action) in enumerate(offered(window).items(), 1):
        action.trigger()
        wait_for_exports(qtbot, window, count)
        (path,) = folder.iterdir()
        written[label] = path.rename(tmp_path / f"{count} {path.name}")
    assert len(written) == 8
    assert TEXT in written["Text"].read_text(encoding="utf-8")
    assert written["Text"].name.endswith(" A1.txt")
    assert SIGNS in pdf_text(written["PDF"].read_bytes(), tmp_path)
    assert b"/Subtype /Image" not in written["PDF"].read_bytes()
    assert b"/Subtype /Image" in written["PDF with key images"].read_bytes()
    labels = ("DICOM SR", "DICOM PDF", "Key images as DICOM")
    assert [dcmread(written[label]).Modality for label in labels] == ["SR", "DOC", "OT"]
    assert written["HL7 message"].read_bytes().startswith(b"MSH|")
    assert b'"DiagnosticReport"' in written["FHIR resource"].read_bytes()
    qtbot.waitUntil(lambda: "Saved" in window.statusBar().currentMessage(), timeout=PATIENCE_MS)


def test_unsigned_text_goes_from_the_screen_only_to_a_file_headed_so(qtbot, window, folder):
    window.workstation.open_accession("A2")
    type_at_end(qtbot, window, " and the rest")
    assert list(offered(window)) == ["Unsigned draft as text", "Unsigned draft as PDF"]
    offered(window)["Unsigned draft as text"].trigger()
    wait_for_exports(qtbot, window, 1)
    text = (folder / "A2-unsigned.txt").read_text(encoding="utf-8")
    assert text.startswith(UNSIGNED)
    assert "Half a thought" in text
    assert text.endswith(" and the rest\n")
    assert window.report.editor.toPlainText() in text


def test_an_unsigned_addendum_is_offered_apart_from_its_report(qtbot, window, folder):
    window.workstation.reading.edit_addendum("On second thoughts")
    for label in ("Text", "Unsigned draft as text"):
        offered(window)[label].trigger()
    wait_for_exports(qtbot, window, 2)
    assert b"second thoughts" not in (folder / "A1.txt").read_bytes()
    assert b"second thoughts" in (folder / "A1-unsigned.txt").read_bytes()


def test_a_refused_copy_leaves_no_other_patients_report_to_paste(window, problems):
    press(window, Qt.Key.Key_C, CONTROL | SHIFT)
    assert TEXT in QGuiApplication.clipboard().text()
    window.workstation.open_accession("A2")
    press(window, Qt.Key.Key_C, CONTROL | SHIFT)
    assert QGuiApplication.clipboard().text() == ""
    assert problems == ["Only a signed report can be copied. This one is not signed."]
    assert exports(window) == ["exported clipboard"]


def test_only_a_signed_report_is_printed(qtbot, window, problems, tmp_path, monkeypatch):
    paper = tmp_path / "paper.pdf"

    def accept(dialog):
        dialog.printer().setOutputFileName(str(paper))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", accept)
    press(window, Qt.Key.Key_P, CONTROL)
    wait_for_exports(qtbot, window, 1)
    assert b"/Subtype /Image" in paper.read_bytes()
    assert reports.IMPRESSION in pdf_text(paper.read_bytes(), tmp_path).replace("\t", " ")
    window.workstation.open_accession("A2")
    press(window, Qt.Key.Key_P, CONTROL)
    assert problems == ["Only a signed report can be printed. This one is not signed."]
    assert exports(window) == ["exported print"]


def test_an_export_keeps_its_study_when_another_opens_meanwhile(window, tmp_path, monkeypatch):
    def ask(*_):
        window.workstation.open_accession("A2")
        return str(tmp_path / "report.txt"), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", ask)
    offered(window)["Text"].trigger()
    window.close()
    assert "Accession: A1\n" in (tmp_path / "report.txt").read_text(encoding="utf-8")


def test_a_failure_is_shown_and_not_audited(qtbot, window, problems, folder):
    folder.write_text("A file is in the way.")
    offered(window)["Text"].trigger()
    qtbot.waitUntil(lambda: bool(problems), timeout=PATIENCE_MS)
    assert problems[0].startswith("Could not write")
    assert exports(window) == []
