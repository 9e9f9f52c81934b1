"""A drop-down list for what changes a report."""

from collections.abc import Sequence

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox


class Choice(QComboBox):
    def __init__(self, name: str, items: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.addItems(items)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change the choice."""
        event.ignore()
