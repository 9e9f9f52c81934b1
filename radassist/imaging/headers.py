"""One file's header, read as a study of one image."""

from io import BufferedReader
from pathlib import Path

from pydicom import Dataset
from pydicom.uid import UID, MediaStorageDirectoryStorage

from radassist.imaging.attributes import (
    code,
    integer,
    meaning,
    text,
    texts,
)
from radassist.imaging.details import describe_study
from radassist.imaging.files import (
    BadContent,
    Format,
    NotAnImage,
    check_bytes,
    detect_format,
    hash_content,
    reading,
)
from radassist.imaging.parsing import DicomFile
from radassist.imaging.pictures import measure_picture
from radassist.imaging.sources import Source, locate
from radassist.imaging.study import ImageHeader, Patient, Study, digest

INSTANCE_ATTRIBUTES = (
    "SOPInstanceUID",
    "StudyInstanceUID",
    "PatientID",
    "PatientName",
    # These tell two views apart where an anonymiser gave both one UID.
    "SeriesInstanceUID",
    "InstanceNumber",
    "ViewPosition",
    "Rows",
    "Columns",
)


def read_header(path: Path) -> Study:
    with reading(path):
        source = locate(path)
        with source.open() as stream:
            return describe_source(source, stream, detect_format(stream))


def describe_source(source: Source, stream: BufferedReader, kind: Format) -> Study:
    if kind is Format.ZIP:
        raise BadContent(f"it is a ZIP: name an image in it, as in {source.path.name}/NAME")
    if kind is Format.PICTURE:
        return describe_picture(source, stream)
    dataset = DicomFile(stream).dataset
    return describe_study(dataset, describe_image(source, stream, dataset))


def describe_picture(source: Source, stream: BufferedReader) -> Study:
    check_bytes(source.size)
    rows, columns, frames = measure_picture(stream)
    image = ImageHeader(
        str(source.path),
        rows=rows,
        columns=columns,
        frames=frames,
        fingerprint=hash_content(stream),
    )
    return Study(uid="", accession=source.path.name, patient=Patient(), images=(image,))


def describe_image(source: Source, stream: BufferedReader, dataset: Dataset) -> ImageHeader:
    sop_class = read_image_class(dataset)
    orientation = [direction.upper() for direction in texts(dataset, "PatientOrientation")]
    descriptions = (
        text(dataset, keyword)
        for keyword in (
            "SeriesDescription",
            "AcquisitionDeviceProcessingDescription",
            "ProtocolName",
        )
    )
    return ImageHeader(
        path=str(source.path),
        instance_uid=text(dataset, "SOPInstanceUID"),
        series_uid=text(dataset, "SeriesInstanceUID"),
        class_uid=str(sop_class),
        modality=code(dataset, "Modality"),
        body_part=code(dataset, "BodyPartExamined")
        or meaning(dataset, "AnatomicRegionSequence").upper(),
        description="; ".join(dict.fromkeys(filter(None, descriptions))),
        view_position=code(dataset, "ViewPosition"),
        orientation=(orientation[0], orientation[1])
        if len(orientation) == 2 and all(orientation)
        else None,
        for_processing=code(dataset, "PresentationIntentType") == "FOR PROCESSING"
        or sop_class.name.endswith("For Processing"),
        frames=max(1, integer(dataset, "NumberOfFrames")),
        fingerprint=identify_instance(dataset) or hash_content(stream),
        burned_in=code(dataset, "BurnedInAnnotation") == "YES",
        rows=integer(dataset, "Rows"),
        columns=integer(dataset, "Columns"),
    )


def read_image_class(dataset: Dataset) -> UID:
    """The SOP class, provided that it is one for images."""
    sop_class = UID(
        text(dataset, "SOPClassUID") or text(dataset.file_meta, "MediaStorageSOPClassUID")
    )
    known = sop_class.type == "SOP Class"
    has_size = "Rows" in dataset and "Columns" in dataset
    if sop_class == MediaStorageDirectoryStorage:
        raise NotAnImage("it is the index of a disc, not an image: open its folder")
    if known and "Image Storage" not in sop_class.name:
        raise NotAnImage(f"it is a DICOM {sop_class.name.removesuffix(' Storage')}, not an image")
    if not has_size and sop_class.is_valid and sop_class.is_private:
        raise NotAnImage("it is a private DICOM object without an image")
    if not has_size:
        raise BadContent("its header is cut short or damaged: it gives no image size")
    return sop_class


def identify_instance(dataset: Dataset) -> str | None:
    """The same for every copy, in any transfer syntax. None where the UIDs are missing."""
    if text(dataset, "SOPInstanceUID") and text(dataset, "StudyInstanceUID"):
        return digest(*(text(dataset, keyword) for keyword in INSTANCE_ATTRIBUTES))
    return None
