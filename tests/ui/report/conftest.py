import pytest
from PySide6.QtCore import Qt

from radassist.records.settings import Settings, save_settings
from radassist.records.store import Records
from tests.reporting.drafts import draft_with
from tests.ui.driving import PATIENCE_MS, press, text, wait_until_ready


class Reader:
    """Works the window as a reader does, and waits for the model after each step."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.pane = qtbot, window, window.report
        self.wait_for(lambda: self.reading.manuscript.work.viewed)

    @property
    def reading(self):
        return self.window.workstation.reading

    @property
    def text(self):
        return text(self.window)

    @property
    def selected(self):
        return self.pane.editor.textCursor().selectedText()

    def press(self, *keys):
        for key in keys:
            press(self.qtbot, self.window, key)
            wait_until_ready(self.qtbot, self.window)

    def type(self, words):
        self.qtbot.keyClicks(self.window.focusWidget(), words)

    def click(self, widget, **place):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **place)
        wait_until_ready(self.qtbot, self.window)

    def replace(self, old, new):
        start = self.text.index(old)
        self.pane.editor.setFocus()
        self.pane.editor.go_to(start, start + len(old))
        self.type(new) if new else self.press("Del")

    def write_after(self, words, new):
        self.pane.editor.setFocus()
        self.pane.editor.go_to(self.text.index(words) + len(words))
        self.type(new)

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def read(qtbot, start, drafted):
    """Opens a study whose draft has these states, or else the study at `path`."""

    def read(path=None, *, settings=None, **states):
        Records().close()
        save_settings(Settings(**{"reader": "Dr Ng", "completion": False} | (settings or {})))
        return Reader(qtbot, start(path or drafted(draft_with(**states))))

    return read
