"""The rest of a sentence, in grey. It is only painted: no part of the report until it is taken."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QTextEdit

from radassist.ui.report.document import LINE_GAP, MARGIN
from radassist.ui.theme import Colour

KEY_HINT = "  →"


def paint_suggestion(editor: QTextEdit, painter: QPainter, words: str) -> None:
    """What does not fit covers the next line, so that no word is taken unseen."""
    metrics, right = editor.fontMetrics(), editor.viewport().width()
    place = editor.cursorRect().translated(1, 0)
    painter.setFont(editor.font())
    painter.setPen(QColor(Colour.MUTED).darker(120))
    for word in re.findall(r"\s*\S+", words + KEY_HINT):
        if place.left() + metrics.horizontalAdvance(word) > right:
            word = word.lstrip()
            place = QRect(MARGIN, place.bottom() + 1 + LINE_GAP, right, place.height())
            painter.fillRect(place.adjusted(-MARGIN, 0, 0, 0), QColor(Colour.PAGE))
        place.setWidth(metrics.horizontalAdvance(word))
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, word)
        place.translate(place.width(), 0)
