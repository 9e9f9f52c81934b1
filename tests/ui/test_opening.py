import threading
import zipfile

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from radassist.imaging import listing
from tests.dicom_files import write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import PATIENCE_MS, listed, open_accession, text


def drop(window, widget, path):
    """As the desktop delivers it: to the window, which finds the widget under the pointer."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    place = widget.mapTo(window, QPointF(widget.rect().center()))
    offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            place, offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        )
        QApplication.sendEvent(window.windowHandle(), event)
    return event


@pytest.fixture
def slow_disc(monkeypatch):
    """A listing reports some progress, then waits until the test sets this."""
    go_on, find_studies = threading.Event(), listing.find_studies

    def slowly(paths, progress, cancelled):
        progress(1200, 10_000)
        go_on.wait(PATIENCE_MS / 1000)
        return find_studies(paths, progress, cancelled)

    monkeypatch.setattr(listing, "find_studies", slowly)
    yield go_on
    go_on.set()


def test_the_first_start_shows_how_to_begin_and_no_dialog(qtbot, start):
    window = start(wait=False)
    assert listed(qtbot, window) == []
    assert window.welcome.isVisible()
    assert not window.problems.isVisible()
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == [window]


def test_a_dropped_zip_opens_and_is_copied_not_moved(qtbot, start, tmp_path):
    with zipfile.ZipFile(tmp_path / "胸部 films.zip", "w") as archive:
        archive.write(write_dicom(tmp_path / "a", AccessionNumber="Z1"), "a")
    window = start(wait=False)
    event = drop(window, window.welcome, archive.filename)
    assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    qtbot.waitUntil(lambda: open_accession(window) == "Z1", timeout=PATIENCE_MS)


def test_a_file_dropped_on_the_report_is_opened_not_typed(qtbot, start, drafted):
    window = start(drafted(draft_with(), "A1"))
    before = text(window)
    drop(window, window.report.editor, drafted(draft_with(), "A2"))
    assert text(window) == before
    qtbot.waitUntil(lambda: open_accession(window) == "A2", timeout=PATIENCE_MS)


def test_a_listing_shows_progress_and_can_be_cancelled(qtbot, start, slow_disc, tmp_path):
    window = start(write_dicom(tmp_path / "a"), wait=False)
    progress = window.listing
    qtbot.waitUntil(lambda: "1,200 of 10,000" in progress.label.text(), timeout=PATIENCE_MS)
    assert progress.isVisible()
    qtbot.mouseClick(progress.cancel, Qt.MouseButton.LeftButton)
    slow_disc.set()
    assert listed(qtbot, window) == []
    assert not progress.isVisible()
    assert not window.problems.isVisible()

    window.workstation.open_paths([tmp_path / "a"])
    assert len(listed(qtbot, window)) == 1


def test_a_slow_listing_does_not_take_away_a_study_that_the_reader_has_begun(
    qtbot, start, drafted, tmp_path, request
):
    window = start(drafted(draft_with(), "A1"))
    slow_disc = request.getfixturevalue("slow_disc")
    window.workstation.open_paths([write_dicom(tmp_path / "b", AccessionNumber="B2")])
    qtbot.keyClicks(window.report.editor, "In the middle of a sen")
    slow_disc.set()
    assert len(listed(qtbot, window)) == 2
    assert open_accession(window) == "A1"


def test_a_bad_file_is_named_and_the_others_open(qtbot, start, drafted, tmp_path):
    (tmp_path / "notes.dcm").write_text("not an image")
    window = start(tmp_path / "notes.dcm", drafted(draft_with()))
    assert "notes.dcm" in window.problems.label.text()
    assert len(listed(qtbot, window)) == 1


def test_an_empty_folder_says_so(qtbot, start, tmp_path):
    window = start(tmp_path, wait=False)
    qtbot.waitUntil(window.problems.isVisible, timeout=PATIENCE_MS)
    assert "No images" in window.problems.label.text()
