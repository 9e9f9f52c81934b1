"""The PDF as a DICOM Encapsulated PDF."""

from highdicom.sr import CodedConcept
from pydicom import Dataset
from pydicom.uid import EncapsulatedPDFStorage

from radassist.exchange.document import ReportDocument
from radassist.exchange.formats import dicom
from radassist.exchange.formats.sheet import TITLE
from radassist.exchange.pdf.writer import report_pdf

SERIES = 9100


def encapsulated_pdf(document: ReportDocument, *, key_images: bool = False) -> Dataset:
    pdf = report_pdf(document, key_images=key_images)
    # Other content is another instance.
    name = "with key images" if key_images else ""
    dataset = dicom.new_instance(document, EncapsulatedPDFStorage, "DOC", SERIES, name)
    dataset.ConversionType = "WSD"
    dataset.AcquisitionDateTime = ""
    dataset.BurnedInAnnotation = "YES"
    dataset.DocumentTitle = f"{TITLE} ({document.status})"
    dataset.ConceptNameCodeSequence = [CodedConcept.from_dataset(dicom.REPORT_TITLE)]
    dataset.VerificationFlag = "VERIFIED"
    dataset.MIMETypeOfEncapsulatedDocument = "application/pdf"
    dataset.EncapsulatedDocumentLength = len(pdf)
    dataset.EncapsulatedDocument = pdf + bytes(len(pdf) % 2)
    if images := dicom.referable(document.study.images):
        dataset.SourceInstanceSequence = [
            dicom.reference(image.class_uid, image.instance_uid) for image in images
        ]
    return dataset
