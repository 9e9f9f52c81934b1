"""Keeps every character of a report: on the page, and when it is copied from the PDF."""

import re
import unicodedata

from PySide6.QtGui import QFont, QFontMetrics

from radassist.errors import RadAssistError

NOT_ASCII = re.compile(r"[^\x00-\x7f]")
GLYPH_TABLE = re.compile(rb"beginbfrange\n[<>\[\]0-9A-F\s]*endbfrange")
GLYPH_MEANING = re.compile(rb"<([0-9A-F]{4})>(?=(?: <[0-9A-F]{4}>)* \])")
# CJK radicals and Arabic presentation forms: the glyphs of ordinary letters under other numbers.
ALIASES = (range(0x2E80, 0x2FE0), range(0xFB50, 0xFE00), range(0xFE70, 0xFEFD))


def drawable(text: str, font: QFont) -> str:
    """A sign that no font has, such as a word processor's private bullet, is given by number."""
    metrics = QFontMetrics(font)

    def drawn(match: re.Match[str]) -> str:
        character, number = match[0], ord(match[0])
        category = unicodedata.category(character)
        if category in ("Cf", "Zs") or metrics.inFontUcs4(number):
            return character
        if category.startswith("L"):
            raise RadAssistError(
                f"No installed font has the letter U+{number:04X} "
                f"({unicodedata.name(character, 'unnamed')}), so the page would lose text. "
                "Install a font for its script, such as Noto Sans, or export in another format."
            )
        return f"<U+{number:04X}>"

    return NOT_ASCII.sub(drawn, text)


def with_true_letters(pdf: bytes) -> bytes:
    """Qt names each glyph after the lowest character that has it, which makes a space a tab.

    Its tables are not compressed and each name keeps its length, so no offset in the file moves.
    """
    return GLYPH_TABLE.sub(lambda table: GLYPH_MEANING.sub(_true_letter, table[0]), pdf)


def _true_letter(match: re.Match[bytes]) -> bytes:
    number = int(match[1], 16)
    letter = " " if number < ord(" ") else chr(number)
    if any(number in block for block in ALIASES):
        letter = unicodedata.normalize("NFKC", letter)
    return b"<%04X>" % ord(letter) if len(letter) == 1 else match[0]
