"""How headings and each kind of sentence look. No kind is told by its colour alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from radassist.language.slots import Role
from radassist.reporting.editing import fields
from radassist.reporting.passages import Passage
from radassist.reporting.report import HEADING, ORGAN_LABEL, Report
from radassist.ui.report.document import MARGIN, select
from radassist.ui.theme import Colour

Underline = QTextCharFormat.UnderlineStyle


@dataclass(frozen=True)
class Mark:
    meaning: str
    sign: str
    """Shown in the margin."""
    colour: Colour
    fill: Colour | None = None
    underline: Underline = Underline.NoUnderline

    def text_format(self) -> QTextCharFormat:
        text_format = QTextCharFormat()
        text_format.setForeground(QColor(self.colour))
        text_format.setUnderlineStyle(self.underline)
        text_format.setUnderlineColor(QColor(self.colour))
        if self.fill:
            text_format.setBackground(QColor(self.fill))
        return text_format


MARKS: dict[Role | None, Mark] = {
    Role.ASSERT: Mark("abnormal", "●", Colour.ABNORMAL, Colour.ABNORMAL_FILL),
    Role.CONFIRM: Mark(
        "to confirm", "?", Colour.QUESTION, Colour.QUESTION_FILL, Underline.DashUnderline
    ),
    Role.ROUTINE: Mark("not checked by the model", "○", Colour.MUTED, None, Underline.DotLine),
}
FIELD_MARK = Mark("to fill in", "", Colour.TEXT, Colour.SELECTED)
SHOWN_MARK = Mark("shown on the image", "", Colour.TEXT, Colour.EDGE)


class Marker:
    """Marks lie over the text, so that they are no part of it or of its undo history."""

    def __init__(self, editor: QTextEdit) -> None:
        self._editor = editor
        self._headings = HeadingHighlighter(editor.document())
        self._marked: list[tuple[Mark, QTextCursor]] = []

    def mark(self, report: Report, passages: Sequence[Passage], shown: Passage | None) -> None:
        """`shown` is the sentence whose heatmap is up, where there is no cursor to say so."""
        spans = [(mark, p.span) for role, mark in MARKS.items() for p in passages if p.role is role]
        spans += [(FIELD_MARK, span) for span in fields(report)]
        spans += [(SHOWN_MARK, shown.span)] if shown else []
        document = self._editor.document()
        self._marked = [(mark, select(QTextCursor(document), report.text, *s)) for mark, s in spans]
        selections = []
        for mark, cursor in self._marked:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, mark.text_format()
            selections.append(selection)
        self._editor.setExtraSelections(selections)
        self._editor.viewport().update()

    def paint_margin(self, painter: QPainter) -> None:
        """Of the sentences that start on one line, it shows the one that matters most."""
        taken = set()
        for mark, cursor in self._marked:
            start = QTextCursor(cursor)
            start.setPosition(cursor.selectionStart())
            line = self._editor.cursorRect(start)
            if line.top() not in taken:
                taken.add(line.top())
                painter.setPen(QColor(mark.colour))
                margin = QRect(0, line.top(), MARGIN, line.height())
                painter.drawText(margin, Qt.AlignmentFlag.AlignCenter, mark.sign)


class HeadingHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        text_format = QTextCharFormat()
        text_format.setFontWeight(QFont.Weight.Bold)
        if heading := HEADING.match(text):
            text_format.setForeground(QColor(Colour.MUTED))
            text_format.setProperty(QTextCharFormat.Property.FontPixelSize, 11)
            self.setFormat(0, heading.end(), text_format)
        elif label := ORGAN_LABEL.match(text):
            self.setFormat(0, label.end(), text_format)
