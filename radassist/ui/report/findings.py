"""The model's findings: their probabilities, and the attention that a sentence paid to each."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from radassist.drafting.draft import Finding
from radassist.language.tags import TAGS, State
from radassist.ui.theme import Colour
from radassist.ui.widgets import Label, percentage, stack
from radassist.workflow.reading import Reading

NAME, STATE, PROBABILITY, ATTENTION = range(4)
VALUE = Qt.ItemDataRole.UserRole
COLOURS = {
    State.PRESENT: Colour.ABNORMAL,
    State.UNSURE: Colour.QUESTION,
    State.ABSENT: Colour.MUTED,
}
"""In the order of the list."""


class ShareDelegate(QStyledItemDelegate):
    """A share as a percentage and a bar."""

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        share = index.data(VALUE)
        if share is None:
            return
        colour = index.data(Qt.ItemDataRole.ForegroundRole).color()
        cell = QRectF(option.rect)
        track = QRectF(cell.left() + 48, cell.center().y() - 2, cell.width() - 54, 4)
        painter.save()
        painter.fillRect(track, QColor(Colour.LINE))
        track.setWidth(track.width() * share)
        painter.fillRect(track, colour)
        painter.setPen(colour)
        cell.setWidth(42)
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(cell, align, percentage(share))
        painter.restore()


class FindingsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.unchecked = Label(style="footnote", wrap=True)
        self.unchecked.setContentsMargins(12, 6, 12, 6)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName("Model findings")
        self.table.setHeaderLabels(["MODEL FINDINGS", "", "PROBABILITY", "ATTENTION"])
        self.table.setItemDelegate(ShareDelegate(self))
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in {STATE: 68, PROBABILITY: 96, ATTENTION: 90}.items():
            header.resizeSection(column, width)
        self.table.itemSelectionChanged.connect(self._inspect)
        stack(self, self.table, self.unchecked, stretch=self.table)
        self.hide()

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        reading.state_changed.connect(lambda: self._show_findings(reading))
        reading.inspection_changed.connect(lambda: self._show_inspection(reading))
        self._show_findings(reading)

    def _show_findings(self, reading: Reading) -> None:
        self.setVisible(bool(reading.findings))
        checked = [finding for finding in reading.findings if finding.state in COLOURS]
        checked.sort(key=lambda f: (list(COLOURS).index(f.state), -f.probability))
        with QSignalBlocker(self.table):
            self.table.clear()
            self.rows = {finding.tag: self._add_row(finding) for finding in checked}
        unchecked = [TAGS[f.tag].label for f in reading.findings if f.state is State.UNCHECKED]
        self.unchecked.setText(f"Not checked by the model: {'; '.join(unchecked).lower()}.")
        self.unchecked.setVisible(bool(unchecked))
        self._show_inspection(reading)

    def _add_row(self, finding: Finding) -> QTreeWidgetItem:
        row = QTreeWidgetItem(self.table, [TAGS[finding.tag].label, finding.state.value])
        row.setData(PROBABILITY, VALUE, finding.probability)
        for column in (NAME, STATE, PROBABILITY):
            row.setForeground(column, QColor(COLOURS[finding.state]))
        row.setForeground(ATTENTION, QColor(Colour.TEXT))
        return row

    def _show_inspection(self, reading: Reading) -> None:
        with QSignalBlocker(self.table):
            for tag, row in self.rows.items():
                row.setData(ATTENTION, VALUE, reading.inspection.tag_attention.get(tag))
                row.setSelected(tag == reading.inspection.tag)

    def _inspect(self) -> None:
        tag = next((tag for tag, row in self.rows.items() if row.isSelected()), None)
        if self._reading and tag:
            self._reading.inspect_tag(tag)
