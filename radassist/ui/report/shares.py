"""A share, in a list, as a percentage and a bar."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from radassist.ui.theme import Colour
from radassist.ui.widgets import percentage

VALUE = Qt.ItemDataRole.UserRole


class ShareDelegate(QStyledItemDelegate):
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
        track = QRectF(cell.left() + 44, cell.center().y() - 2, cell.width() - 50, 4)
        painter.save()
        painter.fillRect(track, QColor(Colour.LINE))
        track.setWidth(track.width() * share)
        painter.fillRect(track, colour)
        painter.setPen(colour)
        cell.setWidth(39)
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(cell, align, percentage(share))
        painter.restore()
