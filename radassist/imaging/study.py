"""Patients, studies and images, as their headers describe them. No pixels are held here."""

from dataclasses import dataclass
from datetime import date, time


@dataclass(frozen=True)
class Patient:
    id: str = ""
    issuer: str = ""
    name: str = ""
    """In DICOM's form: Family^Given."""
    birth_date: date | None = None
    sex: str = ""


@dataclass(frozen=True)
class ImageHeader:
    """Text is empty, and a number is None, where the header does not say."""

    path: str
    instance_uid: str = ""
    series_uid: str = ""
    class_uid: str = ""
    modality: str = ""
    body_part: str = ""
    description: str = ""
    """Of the series or the acquisition, where "portable" is often said."""
    view_position: str = ""
    orientation: tuple[str, str] | None = None
    """Patient Orientation: towards the image's right, then towards its bottom."""
    for_processing: bool = False
    frames: int = 1


@dataclass(frozen=True)
class Study:
    uid: str
    accession: str
    patient: Patient
    images: tuple[ImageHeader, ...]
    study_date: date | None = None
    study_time: time | None = None
    description: str = ""
    indication: str = ""
    age_years: float | None = None
    species: str = ""
    """Given only for an animal."""
