"""The report as a PDF, with embedded fonts and text that can be selected."""

from PySide6.QtCore import QBuffer, QLocale
from PySide6.QtGui import QPagedPaintDevice, QPageSize, QPdfWriter

from radassist import __version__
from radassist.errors import RadAssistError
from radassist.exchange.document import ReportDocument
from radassist.exchange.formats.sheet import TITLE, Sheet, signed_sheet
from radassist.exchange.pdf.application import ensure_application
from radassist.exchange.pdf.characters import with_true_letters
from radassist.exchange.pdf.pages import Figures, paint_pages
from radassist.exchange.pdf.shaped_lines import shaped_lines, with_replacement_text


def report_pdf(document: ReportDocument, *, key_images: bool = False) -> bytes:
    return sheet_pdf(signed_sheet(document), _figures(document) if key_images else None)


def sheet_pdf(sheet: Sheet, figures: Figures | None = None) -> bytes:
    ensure_application()
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(sheet.notice or TITLE)
    writer.setCreator(f"RadAssist {__version__}")
    american = QLocale.system().territory() in (
        QLocale.Country.UnitedStates,
        QLocale.Country.Canada,
    )
    writer.setPageSize(QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4)
    text = paint_pages(writer, sheet, figures or Figures())
    pdf = with_true_letters(bytes(buffer.data().data()))
    return with_replacement_text(pdf, list(shaped_lines(text)))


def print_report(document: ReportDocument, printer: QPagedPaintDevice) -> None:
    paint_pages(printer, signed_sheet(document), _figures(document))


def _figures(document: ReportDocument) -> Figures:
    """A report outlives its image files, and can still be had without them."""
    from radassist.exchange.formats.key_images import choose_key_images, draw_key_image

    pictures, note = [], ""
    for key in choose_key_images(document):
        try:
            pictures.append(draw_key_image(document, key))
        except RadAssistError:
            note = "A key image is left out, because its file can no longer be read."
    return Figures(pictures, note)
