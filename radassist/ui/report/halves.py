"""Sharing the pane's height between the report and the findings below it."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTextEdit, QVBoxLayout, QWidget

LOWER_SHARE = 0.42
LOWEST = 120


class Halves(QWidget):
    """The report comes first: an impression that must be scrolled to may be signed unread."""

    shared = Signal()

    def __init__(self, editor: QTextEdit, upper: QWidget, lower: QWidget) -> None:
        super().__init__()
        self._editor, self._upper, self._lower = editor, upper, lower
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(upper, 1)
        column.addWidget(lower, 1000)
        self.crowded = False
        """The report leaves too little room for the lower half."""
        # Later, since the sizes change in the middle of a layout, which must not be disturbed.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._share)
        editor.document().documentLayout().documentSizeChanged.connect(self.share_soon)
        editor.verticalScrollBar().rangeChanged.connect(self.share_soon)

    def share_soon(self) -> None:
        self._soon.start()

    def _share(self) -> None:
        """Not while the pointer is below, where a row would move from under it."""
        beside = self._upper.height() - self._editor.height()
        spare = self.height() - beside - self._editor.document().size().height()
        most = self.height() * LOWER_SHARE
        # With no room to spare it is open only because the reader asked, so it is open wide.
        held = self._lower.isVisible() and self._lower.underMouse()
        if not held:
            self._lower.setMaximumHeight(int(min(spare, most) if spare >= LOWEST else most))
        self.crowded = spare < LOWEST and not held
        self.shared.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share_soon()
