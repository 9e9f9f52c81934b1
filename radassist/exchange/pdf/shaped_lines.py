"""Lines whose glyphs are not their letters, as in Hindi or Thai, carry the letters beside them.

PDF 32000-1 14.9.4 calls this replacement text. Qt cannot write it, so it is added afterwards.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextDocument

# Combining accents, the scripts of South and South-East Asia, and all that Qt cannot name.
SHAPED = re.compile("[\u0300-\u036f\u0900-\u109f\u1780-\u17ff\U00010000-\U0010ffff]")
RUN = re.compile(rb"BT\n[^\n]* Tm\n(?P<x>\S+) (?P<y>\S+) Td .*?\nET\n", re.DOTALL)


@dataclass(frozen=True)
class ShapedLine:
    area: QRectF
    utf16: bytes

    def holds(self, run: re.Match[bytes]) -> bool:
        return self.area.contains(float(run["x"]), -float(run["y"]))


def shaped_lines(document: QTextDocument) -> Iterator[ShapedLine]:
    """Not those with Arabic or Hebrew: viewers disagree on the order of their replacement text."""
    block = document.begin()
    while block.isValid():
        text = block.text()
        if SHAPED.search(text) and not {"R", "AL"} & set(map(unicodedata.bidirectional, text)):
            layout, utf16 = block.layout(), text.encode("utf-16-be")
            corner = document.documentLayout().blockBoundingRect(block).topLeft()
            for line in map(layout.lineAt, range(layout.lineCount())):
                # A mark may start left of its line.
                area = line.rect().translated(corner).adjusted(-4, 0, 0, 0)
                yield ShapedLine(area, utf16[2 * line.textStart() :][: 2 * line.textLength()])
        block = block.next()


def with_replacement_text(pdf: bytes, lines: Sequence[ShapedLine]) -> bytes:
    if not lines:
        return pdf
    from pypdf import PdfWriter

    writer, result = PdfWriter(clone_from=BytesIO(pdf)), BytesIO()
    for page in writer.pages:
        if (content := page.get_contents()) is not None:
            content.set_data(_marked(content.get_data(), lines))
            page.replace_contents(content)
    writer.write(result)
    return result.getvalue()


def _marked(content: bytes, lines: Sequence[ShapedLine]) -> bytes:
    """The runs of a line share one colour and transform, so what Qt put between them can go."""

    def line_of(run: re.Match[bytes]) -> ShapedLine | None:
        return next((line for line in lines if line.holds(run)), None)

    pieces, done = [], 0
    for line, group in groupby(RUN.finditer(content), line_of):
        if line:
            runs = list(group)
            span = b"/Span <</ActualText <FEFF%s>>> BDC\n" % line.utf16.hex().encode()
            pieces += [content[done : runs[0].start()], span, *(run[0] for run in runs), b"EMC\n"]
            done = runs[-1].end()
    return b"".join([*pieces, content[done:]])
