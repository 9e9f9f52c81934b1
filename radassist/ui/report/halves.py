"""Sharing the pane's height between the report and what lies below it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTextEdit, QVBoxLayout, QWidget

LOWER_SHARE = 0.42
LOWEST = 150


class Halves(QWidget):
    """The report comes first: an impression that must be scrolled to may be signed unread."""

    def __init__(self, editor: QTextEdit, upper: QWidget, lower: QWidget) -> None:
        super().__init__()
        self._editor, self._upper, self._lower = editor, upper, lower
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(upper, 1)
        column.addWidget(lower, 1000)
        editor.document().documentLayout().documentSizeChanged.connect(self.share)

    def share(self) -> None:
        """Not while the pointer is below, where a row would move from under it."""
        if layout := self._upper.layout():
            layout.activate()
        beside = self._upper.height() - self._editor.height()
        spare = self.height() - beside - self._editor.document().size().height()
        if not self._lower.underMouse():
            self._lower.setMaximumHeight(int(max(LOWEST, min(spare, self.height() * LOWER_SHARE))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share()
