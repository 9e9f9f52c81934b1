"""Between Python's strings and a Qt document, which counts in UTF-16 units."""

import re
from difflib import SequenceMatcher

from PySide6.QtGui import QTextCursor, QTextDocument

LINES_AND_BREAKS = re.compile(r"[^\n]+|\n")
QT_BREAKS = {0x2028: "\n", 0x2029: "\n"}


def text_of(document: QTextDocument) -> str:
    """`toPlainText` would turn the reader's no-break spaces into ordinary ones."""
    return document.toRawText().translate(QT_BREAKS)


def to_qt(text: str, index: int) -> int:
    return len(text[:index].encode("utf-16-le")) // 2


def from_qt(text: str, position: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))


def select(cursor: QTextCursor, text: str, start: int, end: int) -> QTextCursor:
    cursor.setPosition(to_qt(text, start))
    cursor.setPosition(to_qt(text, end), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def rewrite(document: QTextDocument, new: str) -> None:
    """Change only the lines that differ, as one step of the undo history."""
    old = text_of(document)
    before, after = LINES_AND_BREAKS.findall(old), LINES_AND_BREAKS.findall(new)
    changes = SequenceMatcher("\n".__eq__, before, after, autojunk=False).get_opcodes()
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind != "equal":
            select(cursor, old, len("".join(before[:start])), len("".join(before[:end])))
            cursor.insertText("".join(after[new_start:new_end]))
    cursor.endEditBlock()
