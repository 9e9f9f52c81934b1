import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter

from radassist.drafting.drafter import DRAFTERS, TOKENIZER
from radassist.errors import RadAssistError
from radassist.records.settings import SETTINGS, Settings, load_settings
from radassist.records.store import Records
from radassist.records.worklist import Order
from radassist.ui.app import open_window
from radassist.ui.layout import LAYOUT
from radassist.ui.settings.dialog import SettingsDialog
from tests.dicom_files import chest, write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import (
    PATIENCE_MS,
    open_accession,
    press,
    text,
    wait_for_worklist,
    wait_until_ready,
)


def settings_of(qtbot, window):
    press(qtbot, window, "Ctrl+,")
    return window.findChild(SettingsDialog)


def add_macro(qtbot, dialog, name, text):
    dialog.macros.add.click()
    qtbot.keyClicks(dialog.macros.name, name)
    dialog.macros.text.setPlainText(text)


def test_settings_apply_at_once_and_are_kept(qtbot, start, drafted):
    window = start(drafted(draft_with(), "A1"), drafted(draft_with(), "A2"))
    dialog = settings_of(qtbot, window)
    dialog.reader.setText(" Dr Åsa ")
    dialog.next_after_signing.setChecked(False)
    dialog.critical.setPlainText("free air\n\n aortic dissection \nfree air")
    add_macro(qtbot, dialog, "ct", "Recommend CT in [3] months.")
    dialog.accept()
    assert load_settings() == Settings(
        reader="Dr Åsa",
        next_after_signing=False,
        critical_results=("free air", "aortic dissection"),
        macros={"ct": "Recommend CT in [3] months."},
    )
    assert "Dr Åsa" in window.report.signing.button.text()

    reading = window.workstation.reading
    reading.sign(despite=reading.open_items)
    wait_for_worklist(qtbot, window)
    assert (reading.signed.reader, open_accession(window)) == ("Dr Åsa", "A1")


def test_another_drafter_words_the_next_study_and_not_the_open_one(qtbot, start, model, tmp_path):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    other = shutil.copytree(model.drafter.folder, folder / DRAFTERS / "other")
    (other / TOKENIZER).write_bytes((other / TOKENIZER).read_bytes() + b"\n")
    paths = [write_dicom(tmp_path / n, chest(), AccessionNumber=n, PatientID=n) for n in "AB"]
    window = start(*paths, model=folder)
    services, first, before = window.workstation.services, window.workstation.reading, text(window)
    dialog = settings_of(qtbot, window)
    dialog.drafter.setCurrentText("other")
    dialog.accept()
    qtbot.waitUntil(
        lambda: services.model_version not in (None, model.version), timeout=PATIENCE_MS
    )
    wait_for_worklist(qtbot, window)
    assert (text(window), first.draft.model, first.drafting) == (before, model.version, False)
    window.read_next()
    wait_until_ready(qtbot, window)
    assert window.workstation.reading.draft.model == services.model_version
    window.close()

    window = start(*paths)
    assert window.workstation.reading.draft.model == model.version
    dialog = settings_of(qtbot, window)
    assert "not in this model" in dialog.drafter.currentText()
    dialog.accept()
    assert load_settings().drafter == "other"


@pytest.mark.parametrize(("name", "problem"), [("", "a name"), ("CT", "More than one")])
def test_a_macro_that_would_be_lost_keeps_the_dialog_open(qtbot, start, name, problem):
    dialog = settings_of(qtbot, start(wait=False))
    add_macro(qtbot, dialog, "ct", "One.")
    add_macro(qtbot, dialog, name, "Two.")
    dialog.accept()
    assert dialog.isVisible()
    assert problem in dialog.problem.label.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('{"overlay_opacity": 7}', "overlay_opacity"),
        ('{"version": 99, "style": 3}', "newer RadAssist"),
        ('{"reader": ', "Correct or delete it"),
    ],
)
def test_damaged_settings_are_named_and_not_overwritten(home, content, problem):
    home.mkdir()
    (home / SETTINGS).write_text(content)
    with pytest.raises(RadAssistError, match=problem):
        load_settings()
    assert (home / SETTINGS).read_text() == content


def test_the_layout_is_remembered(qtbot, start, drafted):
    path = drafted(draft_with())
    window = start(path)
    desk = window.findChild(QSplitter, "desk")
    desk.moveSplitter(desk.sizes()[0] - 70, 1)
    width = window.report.width()
    window.studies.set_order(Order.PATIENT)
    press(qtbot, window, "Ctrl+B")
    window.close()

    window = start(path)
    assert window.report.width() == width
    assert not window.studies.isVisible()
    assert window.workstation.worklist.query.order is Order.PATIENT
    press(qtbot, window, "F11")
    window.close()

    qtbot.addWidget(window := open_window(Records(), []))
    qtbot.waitUntil(window.isFullScreen)


def test_a_damaged_layout_gives_the_first_one(start, home):
    home.mkdir()
    (home / LAYOUT).write_text('{"geometry": 3')
    assert start(wait=False).studies.isVisible()


def test_the_window_is_dark_has_an_icon_and_fits_a_laptop(start, drafted):
    window = start(drafted(draft_with(pneumothorax="unsure")))
    assert not QApplication.windowIcon().pixmap(32).isNull()
    assert window.viewer.width() > 1.5 * window.report.width()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 680
    for pane in (window.studies, window.report, window.menuBar()):
        assert pane.grab().toImage().smoothScaled(1, 1).pixelColor(0, 0).lightnessF() < 0.25
