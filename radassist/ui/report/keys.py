"""Keys that work wherever the focus is."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

GO_TO_REPORT = "Ctrl+E"


class KeyPriority(QObject):
    """Keeps the window's commands from the text field that has the focus."""

    def __init__(self, pane: QWidget) -> None:
        super().__init__(pane)
        self._pane = pane
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() is QEvent.Type.ShortcutOverride:
            # On X11 a field claims it, to go to the end of the line.
            return QKeySequence(event.keyCombination()) == QKeySequence(GO_TO_REPORT)
        # With no question left to answer, Alt+N would type "n". A Mac's Option types other signs.
        letter = event.text().isascii() and event.text().isalnum()
        return letter and event.modifiers() == Qt.KeyboardModifier.AltModifier

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and new.window() is self._pane.window():
            new.installEventFilter(self)
