"""Between Python's strings and a Qt document, which counts in UTF-16 units."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument

from radassist.reporting.report import HEADING

SENTENCES_AND_SPACES = re.compile(r"\S[^\n.?!]*[.?!]*|\s")
QT_BREAKS = re.compile("[\u2028\u2029]")
MARGIN = 26
LINE_GAP = 1


def text_of(document: QTextDocument) -> str:
    """`toPlainText` would turn the reader's no-break spaces into ordinary ones."""
    return QT_BREAKS.sub("\n", document.toRawText())


def to_qt(text: str, index: int) -> int:
    return index if text.isascii() else len(text[:index].encode("utf-16-le")) // 2


def from_qt(text: str, position: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))


def select(cursor: QTextCursor, text: str, start: int, end: int) -> QTextCursor:
    cursor.setPosition(to_qt(text, start))
    cursor.setPosition(to_qt(text, end), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def keep_gap(cursor: QTextCursor) -> QTextCursor:
    """Words begun on the blank line above a heading push that line down."""
    block = cursor.block()
    if block.length() == 2 and cursor.atBlockEnd() and HEADING.match(block.next().text()):
        cursor.joinPreviousEditBlock()
        cursor.insertBlock()
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter)
        cursor.endEditBlock()
    return cursor


def load(document: QTextDocument, text: str) -> None:
    """With no history, so that undo never brings back another study's text."""
    document.setPlainText(text)
    frame = document.rootFrame().frameFormat()
    frame.setMargin(8)
    frame.setLeftMargin(MARGIN)
    document.rootFrame().setFrameFormat(frame)
    spacing = QTextBlockFormat()
    spacing.setLineHeight(LINE_GAP, spacing.LineHeightTypes.LineDistanceHeight.value)
    everything = QTextCursor(document)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(spacing)
    document.clearUndoRedoStacks()


def rewrite(document: QTextDocument, new: str) -> None:
    """Change only the sentences that differ, as one step of the undo history."""
    old = text_of(document)
    before, after = SENTENCES_AND_SPACES.findall(old), SENTENCES_AND_SPACES.findall(new)
    starts = [0, *accumulate(map(len, before))]
    changes = SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes()
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind != "equal":
            select(cursor, old, starts[start], starts[end])
            cursor.insertText("".join(after[new_start:new_end]))
    cursor.endEditBlock()
