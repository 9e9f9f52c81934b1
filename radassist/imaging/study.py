"""Patients, studies and images, as their headers describe them. No pixels are held here."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date, time
from enum import IntEnum


def digest(*parts: object) -> str:
    """Records hold these, so the recipe must never change."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


class Priority(IntEnum):
    """The more urgent is the greater. A header that does not say means routine."""

    LOW = -1
    ROUTINE = 0
    MEDIUM = 1
    HIGH = 2
    STAT = 3


@dataclass(frozen=True)
class Patient:
    id: str = ""
    issuer: str = ""
    name: str = ""
    """In DICOM's form: Family^Given."""
    birth_date: date | None = None
    sex: str = ""

    @property
    def identity(self) -> tuple[str, str, str, date | None, str]:
        """An ID alone is not trusted: sites, and anonymisers, hand the same one out twice."""
        return (self.issuer, self.id, self.name.casefold(), self.birth_date, self.sex)


@dataclass(frozen=True)
class Code:
    value: str
    scheme: str
    meaning: str


@dataclass(frozen=True)
class ImageHeader:
    """A value is empty, zero or None where the header does not say."""

    path: str
    """For showing and storing. It may lead into a ZIP: open it through `imaging.originals`."""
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
    fingerprint: str = ""
    """Tells a copy of this image from another image, and from what later takes its path."""
    rows: int = 0
    columns: int = 0
    burned_in: bool = False
    """The header says that the pixels hold text which identifies the patient."""

    @property
    def notice(self) -> str | None:
        """What the reader must know of how the image is shown."""
        return f"only the first of {self.frames} frames is shown" if self.frames > 1 else None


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
    priority: Priority = Priority.ROUTINE
    study_id: str = ""
    referring_physician: str = ""
    """In DICOM's form: Family^Given."""
    institution: str = ""
    accession_issuer: str = ""
    placer_order: str = ""
    filler_order: str = ""
    procedure_id: str = ""
    """The Requested Procedure ID."""
    procedure: Code | None = None

    @property
    def key(self) -> str:
        """Identifies the study in the records, wherever its files are."""
        if not self.uid:
            return digest(self.accession, [i.fingerprint or i.path for i in self.images])
        if self.patient.id:
            return digest(self.uid, self.patient.identity)
        # Without an ID, whatever else differs may mean another person.
        return digest(self.uid, self.patient.identity, self.accession, self.study_date)
