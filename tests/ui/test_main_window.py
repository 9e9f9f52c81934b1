import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from radassist.imaging.sample import sample_radiograph
from radassist.records.store import Records
from radassist.ui.app import open_window
from tests.reporting.drafts import draft_with
from tests.ui.driving import PATIENCE_MS, choose_study, control, listed, text, type_at_end


def test_each_study_keeps_its_own_text_and_undo(qtbot, start, drafted):
    window = start(drafted(draft_with(), "A1"), drafted(draft_with(hernia="present"), "A2"))
    type_at_end(qtbot, window, " First only.")
    first = text(window)
    choose_study(qtbot, window, 1)
    control(qtbot, window, Qt.Key.Key_Z)
    assert "hernia" in text(window)
    assert "First only." not in text(window)
    choose_study(qtbot, window, 0)
    assert text(window) == first
    assert "In progress" in listed(qtbot, window)[0]
    assert "New" in listed(qtbot, window)[1]


def test_text_that_cannot_be_saved_stays_open_until_it_can(qtbot, start, drafted):
    window = start(drafted(draft_with(), "A1"), drafted(draft_with(), "A2"))
    reading = window.workstation.reading
    database = window.workstation.records.database
    database.query("PRAGMA max_page_count = 1")
    type_at_end(qtbot, window, " Precious.")
    qtbot.waitUntil(window.not_saved.isVisible)
    assert "disk is full" in window.not_saved.label.text()

    choose_study(qtbot, window, 1)
    qtbot.waitUntil(lambda: window.studies.table.currentIndex().row() == 0)
    assert window.workstation.reading is reading

    # Quitting asks first, and Enter does not mean "discard".
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().defaultButton().click())
    assert not window.close()

    database.query("PRAGMA max_page_count = 100000")
    qtbot.waitUntil(window.not_saved.isHidden)
    window.close()
    assert "Precious." in text(start())


@pytest.mark.parametrize(("time_to_read", "stays"), [(0, False), (PATIENCE_MS, True)])
def test_a_message_goes_with_its_study_once_it_could_be_read(
    qtbot, start, drafted, monkeypatch, time_to_read, stays
):
    monkeypatch.setattr("radassist.ui.main_window.MESSAGE_MS", time_to_read)
    window = start(drafted(draft_with(), "A1"), drafted(draft_with(), "A2"))
    window.workstation.problems_found.emit(["This one is not signed."])
    choose_study(qtbot, window, 1)
    assert window.problems.isVisible() is stays


def test_every_area_adds_its_menu_by_itself(qtbot):
    qtbot.addWidget(window := open_window(Records(), []))
    menus = window.menus
    qtbot.waitUntil(lambda: not menus.learning.isEmpty(), timeout=PATIENCE_MS)
    assert not menus.pacs.isEmpty()
    assert menus.file.actions()[-1].text() == "&Quit"


def test_the_report_outlives_its_image_file(qtbot, start, drafted):
    path = drafted(draft_with())
    window = start(path)
    type_at_end(qtbot, window, " Kept.")
    window.close()
    path.unlink()
    window = start()
    assert path.name in window.viewer.views[0].message
    assert text(window).endswith("Kept.")


def test_without_a_model_the_image_shows_and_the_cause_is_given(start, tmp_path):
    window = start(sample_radiograph(), model=tmp_path / "missing")
    assert "missing" in window.report.notice.label.text()
    assert window.viewer.views[0].image
    assert window.report.signing.button.isEnabled()


def test_a_study_that_is_left_lets_go_of_its_pixels(qtbot, start, drafted):
    window = start(drafted(draft_with(), "A1"), drafted(draft_with(), "A2"))
    images = window.workstation.reading.images
    qtbot.waitUntil(lambda: bool(images.loaded), timeout=PATIENCE_MS)
    choose_study(qtbot, window, 1)
    assert not images.loaded
