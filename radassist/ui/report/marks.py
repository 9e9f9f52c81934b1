"""How headings and each kind of sentence look. No kind is told by its colour alone."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat

from radassist.language.slots import Role
from radassist.reporting.report import HEADING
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


class HeadingHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if heading := HEADING.match(text):
            text_format = QTextCharFormat()
            text_format.setForeground(QColor(Colour.MUTED))
            text_format.setFontWeight(QFont.Weight.Bold)
            text_format.setProperty(QTextCharFormat.Property.FontPixelSize, 11)
            self.setFormat(0, heading.end(), text_format)
