"""One file's header, read as a study of one image."""

import re
from io import BufferedReader
from pathlib import Path

from pydicom import Dataset
from pydicom.uid import UID, MediaStorageDirectoryStorage

from radassist.imaging.attributes import (
    code,
    day,
    first_item,
    integer,
    meaning,
    text,
    texts,
    time_of_day,
)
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
from radassist.imaging.study import Code, ImageHeader, Patient, Priority, Study, digest

DAYS_PER_YEAR = 365.25
YEARS_PER_UNIT = {"": 1, "Y": 1, "M": 1 / 12, "W": 7 / DAYS_PER_YEAR, "D": 1 / DAYS_PER_YEAR}
HUMAN = re.compile(r"homo.?sapiens|human", re.IGNORECASE)
PRIORITIES = {**Priority.__members__, "MED": Priority.MEDIUM, "URGENT": Priority.HIGH}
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


def describe_study(dataset: Dataset, image: ImageHeader) -> Study:
    return Study(
        images=(image,),
        uid=text(dataset, "StudyInstanceUID"),
        accession=text(dataset, "AccessionNumber"),
        patient=read_patient(dataset),
        study_date=day(dataset, "StudyDate"),
        study_time=time_of_day(dataset, "StudyTime"),
        description=text(dataset, "StudyDescription"),
        indication=read_indication(dataset),
        age_years=read_age(dataset),
        species=read_species(dataset),
        priority=read_priority(dataset),
        study_id=text(dataset, "StudyID"),
        referring_physician=text(dataset, "ReferringPhysicianName").rstrip("^= "),
        institution=text(dataset, "InstitutionName"),
        accession_issuer=text(
            first_item(dataset, "IssuerOfAccessionNumberSequence"), "LocalNamespaceEntityID"
        ),
        placer_order=read_requested(dataset, "PlacerOrderNumberImagingServiceRequest"),
        filler_order=read_requested(dataset, "FillerOrderNumberImagingServiceRequest"),
        procedure_id=read_requested(dataset, "RequestedProcedureID"),
        procedure=read_procedure(dataset),
    )


def read_patient(dataset: Dataset) -> Patient:
    return Patient(
        id=text(dataset, "PatientID"),
        issuer=text(dataset, "IssuerOfPatientID"),
        name=text(dataset, "PatientName").rstrip("^= "),
        birth_date=day(dataset, "PatientBirthDate"),
        sex=code(dataset, "PatientSex"),
    )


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


def read_requested(dataset: Dataset, keyword: str) -> str:
    """Devices copy the order to the top level, or into its own sequence (PS3.3 table 10-9)."""
    return text(dataset, keyword) or text(first_item(dataset, "RequestAttributesSequence"), keyword)


def read_priority(dataset: Dataset) -> Priority:
    keywords = ("RequestedProcedurePriority", "ReportingPriority", "StudyPriorityID")
    stated = (read_requested(dataset, keyword).upper() for keyword in keywords)
    return max(
        (PRIORITIES[word] for word in stated if word in PRIORITIES), default=Priority.ROUTINE
    )


def read_procedure(dataset: Dataset) -> Code | None:
    item = first_item(dataset, "ProcedureCodeSequence")
    parts = [text(item, part) for part in ("CodeValue", "CodingSchemeDesignator", "CodeMeaning")]
    return Code(*parts) if all(parts) else None


def read_indication(dataset: Dataset) -> str:
    request = first_item(dataset, "RequestAttributesSequence")
    return (
        text(dataset, "ReasonForTheRequestedProcedure")
        or text(request, "ReasonForTheRequestedProcedure")
        or meaning(request, "ReasonForRequestedProcedureCodeSequence")
        or text(dataset, "ReasonForStudy")
        or text(dataset, "AdmittingDiagnosesDescription")
        or text(dataset, "AdditionalPatientHistory")
    )


def read_age(dataset: Dataset) -> float | None:
    """At the time of the study."""
    match = re.fullmatch(r"(\d{1,3}) ?([DWMY]?)", code(dataset, "PatientAge"))
    stated = float(int(match[1]) * YEARS_PER_UNIT[match[2]]) if match else None
    born, seen = day(dataset, "PatientBirthDate"), day(dataset, "StudyDate")
    if not stated and born and seen and born <= seen:
        return (seen - born).days / DAYS_PER_YEAR
    return stated


def read_species(dataset: Dataset) -> str:
    """PS3.3 C.7.1.1: species and breed are required of animals, but a human's may be given too."""
    species = text(dataset, "PatientSpeciesDescription") or meaning(
        dataset, "PatientSpeciesCodeSequence"
    )
    if species:
        return "" if HUMAN.match(species) else species
    quadruped = code(dataset, "AnatomicalOrientationType") == "QUADRUPED"
    return text(dataset, "PatientBreedDescription") or ("quadruped" if quadruped else "")
