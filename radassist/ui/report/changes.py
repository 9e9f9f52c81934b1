"""The report against the model's draft, word by word."""

from difflib import SequenceMatcher

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from radassist.reporting.corrections import Fate, SentenceChange, sentence_changes
from radassist.reporting.report import INTERPRETATION
from radassist.ui.report.follower import Follower
from radassist.ui.theme import Colour
from radassist.workflow.reading import Reading


class ChangesView(QTextEdit, Follower):
    """What is gone is struck out, and what is new is underlined."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setObjectName("changes")
        self.setAccessibleName("Changes against the draft")
        self.setPlaceholderText("No changes against the draft.")
        self.document().setDocumentMargin(10)
        self.hide()

    def refresh(self, reading: Reading) -> None:
        if self.isHidden():
            return
        work, scrolled = reading.manuscript.work, self.verticalScrollBar().value()
        changes = sentence_changes(work.report, work.written, reading.draft)
        self.clear()
        cursor = QTextCursor(self.document())
        for heading in INTERPRETATION:
            own = [
                c for c in changes if c.heading is heading and (c.fate != Fate.KEPT or c.redrafted)
            ]
            if own:
                title = _format(Colour.MUTED)
                title.setFontWeight(QFont.Weight.Bold)
                cursor.insertText("\n" * (not cursor.atStart()) + heading.upper(), title)
            for change in own:
                _write(cursor, change)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(scrolled)


def _write(cursor: QTextCursor, change: SentenceChange) -> None:
    """A sentence that the model wrote for a finding that the reader set was not in the draft."""
    before = [] if change.redrafted else (change.before or "").split()
    after = (change.after or "").split()
    same, gone, new = _format(Colour.TEXT), _format(Colour.MUTED), _format(Colour.ACCENT)
    gone.setFontStrikeOut(True)
    new.setFontUnderline(True)
    gap = "\n"
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        runs = [(before[start:end], gone), (after[new_start:new_end], new)]
        for words, text_format in [(before[start:end], same)] if kind == "equal" else runs:
            if words:
                cursor.insertText(gap, same)
                cursor.insertText(" ".join(words), text_format)
                gap = " "


def _format(colour: Colour) -> QTextCharFormat:
    text_format = QTextCharFormat()
    text_format.setForeground(QColor(colour))
    return text_format
