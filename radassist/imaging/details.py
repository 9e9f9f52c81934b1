"""What a DICOM header says of the patient and of the order."""

import re

from pydicom import Dataset

from radassist.imaging.attributes import (
    code,
    day,
    first_item,
    meaning,
    text,
    time_of_day,
)
from radassist.imaging.study import Code, ImageHeader, Patient, Priority, Study

DAYS_PER_YEAR = 365.25
YEARS_PER_UNIT = {"": 1, "Y": 1, "M": 1 / 12, "W": 7 / DAYS_PER_YEAR, "D": 1 / DAYS_PER_YEAR}
HUMAN = re.compile(r"homo.?sapiens|human", re.IGNORECASE)
PRIORITIES = {**Priority.__members__, "MED": Priority.MEDIUM, "URGENT": Priority.HIGH}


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
