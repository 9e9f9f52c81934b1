"""The formats of a report. Each writer, with what it needs, loads when it is first used."""

from enum import StrEnum
from typing import TYPE_CHECKING, assert_never

if TYPE_CHECKING:
    from radassist.exchange.document import ReportDocument


class Format(StrEnum):
    TEXT = "txt"
    PDF = "pdf"
    DICOM_PDF = "dicom-pdf"
    SR = "sr"
    HL7 = "hl7"
    FHIR = "fhir"


def encode(document: "ReportDocument", format: Format, *, key_images: bool = False) -> bytes:
    """Only the two kinds of PDF can hold key images."""
    match format:
        case Format.TEXT:
            from radassist.exchange.formats.sheet import signed_sheet

            return signed_sheet(document).text.encode()
        case Format.PDF:
            from radassist.exchange.pdf.writer import report_pdf

            return report_pdf(document, key_images=key_images)
        case Format.DICOM_PDF:
            from radassist.exchange.formats.dicom import to_bytes
            from radassist.exchange.formats.encapsulated import encapsulated_pdf

            return to_bytes(encapsulated_pdf(document, key_images=key_images))
        case Format.SR:
            from radassist.exchange.formats.dicom import to_bytes
            from radassist.exchange.formats.sr import structured_report

            return to_bytes(structured_report(document))
        case Format.HL7:
            from radassist.exchange.formats.hl7 import oru_message

            return oru_message(document)
        case Format.FHIR:
            from radassist.exchange.formats.fhir import diagnostic_report

            return diagnostic_report(document)
    assert_never(format)
