"""Keys that work wherever the focus is."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

LINE_EDITING_KEYS = [QKeySequence(f"Ctrl+{letter}") for letter in "ED"]


class KeyPriority(QObject):
    """On X11 a text field claims these for moving and deleting, ahead of the window's menus."""

    def __init__(self, pane: QWidget) -> None:
        super().__init__(pane)
        self._pane = pane
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            return QKeySequence(event.keyCombination()) in LINE_EDITING_KEYS
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and new.window() is self._pane.window():
            new.installEventFilter(self)
