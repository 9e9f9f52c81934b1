"""What a reader does with the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

PATIENCE_MS = 60_000


def wait_until_ready(qtbot, window):
    def ready():
        reading = window.workstation.reading
        if reading is None or reading.drafting:
            return False
        return len(reading.images.loaded | reading.images.problems) == len(reading.study.images)

    qtbot.waitUntil(ready, timeout=PATIENCE_MS)


def open_accession(window):
    reading = window.workstation.reading
    return reading.study.accession if reading else None


def press(qtbot, window, keys):
    """Such as "Ctrl+J", wherever the focus is."""
    combination = QKeySequence(keys)[0]
    qtbot.keyClick(window.focusWidget(), combination.key(), combination.keyboardModifiers())


def text(window):
    return window.report.editor.toPlainText()


def put_cursor_after(window, words):
    window.report.editor.setFocus()
    window.report.editor.go_to(text(window).index(words) + len(words))


def type_at_end(qtbot, window, words):
    editor = window.report.editor
    editor.setFocus()
    control(qtbot, window, Qt.Key.Key_End)
    qtbot.keyClicks(editor, words)


def control(qtbot, window, key):
    qtbot.keyClick(window.report.editor, key, Qt.KeyboardModifier.ControlModifier)


def click_row(qtbot, view, item):
    view.scrollToItem(item)
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualItemRect(item).center()
    )


def choose_study(qtbot, window, row):
    wait_for_worklist(qtbot, window)
    table, index = window.studies.table, window.studies.model.index(row)
    table.scrollTo(index)
    place = table.visualRect(index).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def wait_for_worklist(qtbot, window):
    workstation = window.workstation
    qtbot.waitUntil(lambda: not workstation.intake.pending, timeout=PATIENCE_MS)
    workstation.refresh()
    qtbot.waitUntil(lambda: not workstation.worklist.searching, timeout=PATIENCE_MS)


def listed(qtbot, window):
    """What each row of the worklist says."""
    wait_for_worklist(qtbot, window)
    model = window.studies.model
    return [model.index(row).data() for row in range(model.rowCount())]


def marked(window, mark):
    selections = window.report.editor.extraSelections()
    return [s.cursor.selectedText() for s in selections if s.format == mark.text_format()]
