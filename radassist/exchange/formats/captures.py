"""Key images as DICOM Secondary Captures."""

from highdicom.sr import CodedConcept
from PIL import Image
from pydicom import Dataset
from pydicom.uid import SecondaryCaptureImageStorage

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.exchange.formats import dicom
from radassist.exchange.formats.key_images import choose_key_images, draw_card, draw_key_image

SERIES = 9200
SOURCE = CodedConcept("121322", "DCM", "Source image for image processing operation")


def key_image_captures(document: ReportDocument) -> list[Dataset]:
    """A retraction has one: a card that withdraws the earlier ones."""
    if document.status is ReportStatus.RETRACTED:
        title, note = "Entered in error", "The report and its key images are retracted."
        return [_capture(document, draw_card(title, note), title, 1)]
    captures = []
    for number, key in enumerate(choose_key_images(document), 1):
        caption = ". ".join(filter(None, [key.title, key.explanation]))
        capture = _capture(document, draw_key_image(document, key), caption, number)
        for source in dicom.referable([document.study.images[key.image]]):
            reference = dicom.reference(source.class_uid, source.instance_uid)
            reference.PurposeOfReferenceCodeSequence = [CodedConcept.from_dataset(SOURCE)]
            capture.SourceImageSequence = [reference]
        captures.append(capture)
    return captures


def _capture(document: ReportDocument, picture: Image.Image, caption: str, number: int) -> Dataset:
    dataset = dicom.new_instance(document, SecondaryCaptureImageStorage, "OT", SERIES, caption)
    dataset.SeriesDescription = f"Key images ({document.status})"
    dataset.InstanceNumber = number
    dataset.ConversionType = "WSD"
    dataset.ImageType = ["DERIVED", "SECONDARY"]
    dataset.ImageComments = caption
    dataset.BodyPartExamined = "CHEST"
    dataset.PatientOrientation = ""
    # The source may have a name burnt into it, so BurnedInAnnotation is not stated.
    dataset.Columns, dataset.Rows = picture.size
    dataset.SamplesPerPixel, dataset.PlanarConfiguration = 3, 0
    dataset.PhotometricInterpretation = "RGB"
    dataset.BitsAllocated = dataset.BitsStored = 8
    dataset.HighBit, dataset.PixelRepresentation = 7, 0
    dataset.add_new("PixelData", "OB", picture.tobytes())
    return dataset
