"""What every DICOM object that RadAssist writes has in common.

Headers are read tolerantly, but written strictly. A description that is too long is cut. An
identifier or a name that does not fit is left empty, since a part of one may be someone else's;
the report's text has it in full.
"""

from collections.abc import Sequence
from datetime import date
from io import BytesIO

from highdicom.base import SOPClass
from highdicom.sr import CodedConcept
from pydicom import Dataset, config
from pydicom.uid import UID, ExplicitVRLittleEndian

from radassist import __version__
from radassist.exchange.document import ReportDocument
from radassist.exchange.formats.sheet import single_line
from radassist.imaging.study import ImageHeader, Study
from radassist.records.entries import Statement

SHORT, LONG = 16, 64
REPORT_TITLE = CodedConcept("18748-4", "LN", "Diagnostic Imaging Report")


def new_instance(
    document: ReportDocument, sop_class: str, modality: str, series: int, name: str = ""
) -> Dataset:
    """Each signature has its own series. `name` tells the instances of one series apart."""
    signed_at = document.latest.signed_at.astimezone()
    dataset: Dataset = SOPClass(
        study_instance_uid=document.study_uid,
        series_instance_uid=document.uid(f"{modality} series"),
        series_number=series + document.number,
        sop_instance_uid=document.uid(f"{modality} instance {name}"),
        sop_class_uid=sop_class,
        instance_number=1,
        modality=modality,
        manufacturer="RadAssist",
        manufacturer_model_name="RadAssist",
        software_versions=__version__,
        transfer_syntax_uid=ExplicitVRLittleEndian,
        specific_character_set="ISO_IR 192",
    )
    dataset.ContentDate = dataset.InstanceCreationDate = f"{signed_at:%Y%m%d}"
    dataset.ContentTime = dataset.InstanceCreationTime = f"{signed_at:%H%M%S}"
    dataset.SeriesDescription = f"Report ({document.status})"
    dataset.NameOfPhysiciansReadingStudy = reader_name(document.latest)
    _describe_study(dataset, document.study)
    if document.model:
        dataset.ContributingEquipmentSequence = [_drafting_model(document.model)]
    return dataset


def to_bytes(dataset: Dataset) -> bytes:
    buffer = BytesIO()
    dataset.save_as(buffer, enforce_file_format=True)
    return buffer.getvalue()


def item(**attributes: object) -> Dataset:
    dataset = Dataset()
    for keyword, value in attributes.items():
        setattr(dataset, keyword, value)
    return dataset


def reference(sop_class: str, instance: str) -> Dataset:
    return item(ReferencedSOPClassUID=sop_class, ReferencedSOPInstanceUID=instance)


def referable(images: Sequence[ImageHeader]) -> list[ImageHeader]:
    """Those with valid UIDs, and each UID once."""
    return list(
        {
            image.instance_uid: image
            for image in images
            if all(map(_is_uid, (image.class_uid, image.series_uid, image.instance_uid)))
        }.values()
    )


def identifier(value: str, limit: int) -> str:
    """PS3.5 6.2: the limit is in characters, however many bytes each takes."""
    fits = len(value) <= limit and "\\" not in value and value == single_line(value)
    return value if fits else ""


def description(value: str, limit: int = LONG) -> str:
    return single_line(value).replace("\\", "/").encode()[:limit].decode(errors="ignore")


def person_name(name: str) -> str:
    groups = name.split("=")
    fits = len(groups) <= 3 and all(group.count("^") <= 4 for group in groups)
    return name if fits and all(identifier(group, LONG) == group for group in groups) else ""


def reader_name(signature: Statement) -> str:
    """Free text, so it all goes in the family name, which PS3.5 6.2.1.1 ends with a caret."""
    words = signature.reader.replace("^", " ").replace("=", " ")
    return f"{description(words, LONG - 1) or 'Not recorded'}^"


def _describe_study(dataset: Dataset, study: Study) -> None:
    patient = study.patient
    dataset.PatientName = person_name(patient.name)
    dataset.PatientID = identifier(patient.id, LONG)
    dataset.PatientBirthDate = _day(patient.birth_date)
    dataset.PatientSex = patient.sex if patient.sex in ("M", "F", "O") else ""
    dataset.AccessionNumber = identifier(study.accession, SHORT)
    dataset.StudyID = identifier(study.study_id, SHORT)
    dataset.StudyDate = _day(study.study_date)
    dataset.StudyTime = f"{study.study_time:%H%M%S}" if study.study_time else ""
    dataset.ReferringPhysicianName = person_name(study.referring_physician)
    if issuer := identifier(patient.issuer, LONG):
        dataset.IssuerOfPatientID = issuer
    if issuer := single_line(study.accession_issuer):
        dataset.IssuerOfAccessionNumberSequence = [item(LocalNamespaceEntityID=issuer)]
    if study.description:
        dataset.StudyDescription = description(study.description)


def _drafting_model(version: str) -> Dataset:
    return item(
        PurposeOfReferenceCodeSequence=[CodedConcept("109102", "DCM", "Processing Equipment")],
        Manufacturer="RadAssist",
        SoftwareVersions=description(version),
        ContributionDescription="A machine-learning model drafted the report.",
    )


def _day(day: date | None) -> str:
    return day.isoformat().replace("-", "") if day else ""


def _is_uid(value: str) -> bool:
    return UID(value, validation_mode=config.IGNORE).is_valid
