"""Lays a report out on pages, for a PDF or a printer. No text is ever read as markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextImageFormat,
    QTextLength,
    QTextTableFormat,
)

from radassist.errors import RadAssistError
from radassist.exchange.formats.sheet import TITLE, Part, Sheet
from radassist.exchange.pdf.characters import drawable
from radassist.reporting.report import HEADING

FAMILIES = ["DejaVu Sans", "Segoe UI", "Helvetica Neue"]
# Lengths are in units of which the page is this wide, whatever the paper and the resolution.
WIDTH = 1000
HEADER, FOOTER = 44, 50
BODY, SMALL, LARGE = 20, 17, 30
PICTURE_WIDTH = 484
BLACK, GREY, RED = "#000000", "#505050", "#a40000"


@dataclass(frozen=True)
class Figures:
    pictures: Sequence[Image.Image] = ()
    note: str = ""
    """Why some are missing."""


def paint_pages(device: QPagedPaintDevice, sheet: Sheet, figures: Figures) -> QTextDocument:
    """Gives the text as it was laid out."""
    device.setPageMargins(QMarginsF(20, 12, 20, 12), QPageLayout.Unit.Millimeter)
    scale = device.width() / WIDTH
    height = device.height() / scale
    text = _Flow(sheet, figures).document
    text.setPageSize(QSizeF(WIDTH, height))
    details = sheet.details
    # A page that is parted from the others still says whose it is, and whether it may be used.
    owner = f"Accession {details['Accession']}  ·  ID {details['Patient ID']}  ·  "
    owner = drawable(owner + details["Patient"], _font(SMALL))
    painter = QPainter()
    if not painter.begin(device):
        raise RadAssistError("Could not start printing.")
    with painter:
        painter.scale(scale, scale)
        for page in range(text.pageCount()):
            if page:
                device.newPage()
                _paint_line(painter, 0, sheet.notice, "", RED)
            painter.save()
            painter.translate(0, -page * height)
            text.drawContents(painter, QRectF(0, page * height, WIDTH, height))
            painter.restore()
            number = f"Page {page + 1} of {text.pageCount()}"
            _paint_line(painter, height - FOOTER / 2, owner, number, GREY)
    return text


class _Flow:
    def __init__(self, sheet: Sheet, figures: Figures) -> None:
        self.document = QTextDocument()
        self.document.setDefaultFont(_font(BODY))
        margins = QTextFrameFormat()
        margins.setTopMargin(HEADER)
        margins.setBottomMargin(FOOTER)
        self.document.rootFrame().setFrameFormat(margins)
        self.document.setUseDesignMetrics(True)
        self._cursor = QTextCursor(self.document)
        if sheet.notice:
            self._write(sheet.notice, size=BODY + 4, bold=True, colour=RED)
            self._new_line(above=14)
        self._write(TITLE, size=LARGE, bold=True)
        self._add_details(sheet.details)
        for part in sheet.parts:
            self._add_part(part)
        self._add_figures(figures)

    def _add_details(self, details: dict[str, str]) -> None:
        layout = QTextTableFormat()
        layout.setBorder(0)
        layout.setCellSpacing(0)
        layout.setCellPadding(0)
        layout.setTopMargin(12)
        layout.setBottomMargin(24)
        layout.setColumnWidthConstraints(
            [QTextLength(QTextLength.Type.PercentageLength, share) for share in (14, 86)]
        )
        self._cursor.insertTable(len(details), 2, layout)
        for label, value in details.items():
            self._write(label, size=SMALL, colour=GREY)
            self._cursor.movePosition(QTextCursor.MoveOperation.NextCell)
            beside_label = QTextBlockFormat()
            beside_label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
            self._cursor.mergeBlockFormat(beside_label)
            self._write(value, size=SMALL, bold=label in ("Status", "Patient"))
            self._cursor.movePosition(QTextCursor.MoveOperation.NextCell)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)

    def _add_part(self, part: Part) -> None:
        if part.title:
            self._new_line(above=24)
            self._write(f"{part.title}:", bold=True, colour=RED)
        for line in part.text.rstrip("\n").split("\n"):
            self._new_line()
            heading = HEADING.match(line)
            end = heading.end() if heading else 0
            self._write(line[:end], bold=True)
            self._write(line[end:])
        for number, line in enumerate(part.closing.splitlines()):
            self._new_line(above=0 if number else 18)
            self._write(line, size=SMALL)

    def _add_figures(self, figures: Figures) -> None:
        if figures.pictures:
            self._new_line(above=24)
        for number, picture in enumerate(figures.pictures):
            name, (width, height) = f"figure{number}", picture.size
            pixels = picture.tobytes()
            image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
            self.document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
            placed = QTextImageFormat()
            placed.setName(name)
            placed.setWidth(PICTURE_WIDTH)
            placed.setHeight(PICTURE_WIDTH * height / width)
            self._cursor.insertImage(placed)
            self._write("  ")
        if figures.note:
            self._new_line(above=18)
            self._write(figures.note, size=SMALL, colour=GREY)

    def _new_line(self, *, above: int = 0) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(above)
        block.setLineHeight(5, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        self._cursor.insertBlock(block)

    def _write(
        self, text: str, *, size: int = BODY, bold: bool = False, colour: str = BLACK
    ) -> None:
        font, style = _font(size), QTextCharFormat()
        font.setBold(bold)
        style.setFont(font)
        style.setForeground(QColor(colour))
        self._cursor.insertText(drawable(text, font), style)


def _paint_line(painter: QPainter, top: float, left: str, right: str, colour: str) -> None:
    font, area = _font(SMALL), QRectF(0, top, WIDTH, FOOTER / 2)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    fitted = QFontMetricsF(font).elidedText(left, Qt.TextElideMode.ElideRight, 0.84 * WIDTH)
    painter.drawText(area, Qt.AlignmentFlag.AlignLeft, fitted)
    painter.drawText(area, Qt.AlignmentFlag.AlignRight, right)


def _font(size: int) -> QFont:
    font = QFont(FAMILIES)
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # With a ligature, "effusion" would be neither found by a search nor copied as written.
    font.setFeature(QFont.Tag("liga"), 0)
    return font
