"""A key that acts for as long as it is held, wherever the focus is."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget


class HeldKey(QObject):
    def __init__(self, key: Qt.Key, parent: QWidget, held: Callable[[bool], object]) -> None:
        super().__init__(parent)
        self._key, self._held = key, held
        QShortcut(QKeySequence(key), parent, self._press).setAutoRepeat(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        released = (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyRelease
            and event.key() == self._key
            and not event.isAutoRepeat()
        )
        # Another window would get the release.
        if released or event.type() == QEvent.Type.WindowDeactivate:
            self._watch(False)
        return False

    def _press(self) -> None:
        self._watch(True)

    def _watch(self, held: bool) -> None:
        """Only while it is held: a filter on the whole application slows every event."""
        if application := QCoreApplication.instance():
            (application.installEventFilter if held else application.removeEventFilter)(self)
        self._held(held)
