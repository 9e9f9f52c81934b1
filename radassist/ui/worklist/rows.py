"""The worklist's rows: what each says, and how it is drawn."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from radassist.imaging.study import Priority
from radassist.records.entries import Progress
from radassist.records.worklist import Order, Row
from radassist.ui.patient import day, patient_name
from radassist.ui.theme import Colour
from radassist.workflow.worklist import WorklistView

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag

LINES = 3
PADDING = 6
MARGIN = 12
URGENT = {Priority.STAT: "STAT", Priority.HIGH: "Urgent", Priority.MEDIUM: "Soon"}


def cells(row: Row, order: Order) -> list[tuple[str, str]]:
    """Each line's left and right text. Nothing here ever calls a study normal."""
    study = row.study
    when = day(study.study_date)
    if study.study_date and study.study_time:
        when += f" {study.study_time:%H:%M}"
    # Only on request, so that the model's opinion does not reach a reader who hides the draft.
    suspect = order is Order.CRITICAL and row.raises_critical and row.to_read
    status = "Addendum due" if row.late_image else row.progress.capitalize()
    return [
        (patient_name(study), URGENT.get(study.priority, "") if row.to_read else ""),
        (study.accession or "No accession number", "▲ Critical?" if suspect else ""),
        (when, status),
    ]


class RowModel(QAbstractListModel):
    def __init__(self, worklist: WorklistView) -> None:
        super().__init__()
        self.worklist = worklist
        self._count = len(worklist)

    def follow(self) -> None:
        """Unlike a reset, this keeps the view's place."""
        before, after = self._count, len(self.worklist)
        if after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
            self._count = after
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
            self._count = after
            self.endRemoveRows()
        if after:
            self.dataChanged.emit(self.index(0), self.index(after - 1))

    def row_at(self, index: Index) -> Row | None:
        return self.worklist.row(index.row()) if 0 <= index.row() < len(self.worklist) else None

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else self._count

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole) and (row := self.row_at(index)):
            lines = cells(row, self.worklist.query.order)
            return ", ".join(text for line in lines for text in line if text)
        return None


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.row_at(index)
        if row is None:
            return
        box, state = option.rect, option.state
        painter.save()
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(Colour.LINE))
        if state & QStyle.StateFlag.State_Selected:
            focused = state & QStyle.StateFlag.State_HasFocus
            painter.fillRect(box, QColor(Colour.SELECTED if focused else Colour.RAISED))
            painter.fillRect(box.adjusted(0, 0, 3 - box.width(), 0), QColor(Colour.ACCENT))
        status = Colour.ACCENT if row.progress is Progress.IN_PROGRESS else Colour.MUTED
        colours = [
            (Colour.TEXT if row.to_read else Colour.MUTED, Colour.ABNORMAL),
            (Colour.MUTED, Colour.ABNORMAL),
            (Colour.MUTED, Colour.ABNORMAL if row.late_image else status),
        ]
        height = (box.height() - 2 * PADDING) // LINES
        line = QRect(box.left() + MARGIN, box.top() + PADDING, box.width() - 2 * MARGIN, height)
        for number, texts in enumerate(cells(row, self._model.worklist.query.order)):
            font = QFont(option.font)
            font.setBold(number == 0 and row.to_read)
            font.setPixelSize(12 if number == 0 else 11)
            painter.setFont(font)
            _draw_line(painter, line.translated(0, number * height), texts, colours[number])
        painter.restore()


def _draw_line(
    painter: QPainter, line: QRect, texts: tuple[str, str], colours: tuple[Colour, Colour]
) -> None:
    left, right = texts
    metrics = painter.fontMetrics()
    room = line.width() - metrics.horizontalAdvance(f"  {right}" if right else "")
    painter.setPen(QColor(colours[0]))
    painter.drawText(
        line, Align.AlignVCenter, metrics.elidedText(left, Qt.TextElideMode.ElideRight, room)
    )
    painter.setPen(QColor(colours[1]))
    painter.drawText(line, Align.AlignVCenter | Align.AlignRight, right)
