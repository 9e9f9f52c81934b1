"""What is asked of a PACS: studies, their radiographs, their priors and their reports."""

import re
from dataclasses import dataclass
from datetime import date, time

from pydicom import Dataset, uid

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import MOST_MATCHES, Archive
from radassist.imaging.attributes import code, day, text, time_of_day
from radassist.imaging.details import read_patient
from radassist.imaging.study import Study

RADIOGRAPHY = ("CR", "DX")
CHEST = re.compile(r"CHEST|THORAX|LUNG|^$")
REPORT_CLASSES = (
    *(uid.BasicTextSRStorage, uid.EnhancedSRStorage, uid.ComprehensiveSRStorage),
    *(uid.EncapsulatedPDFStorage, uid.EncapsulatedCDAStorage),
)
"""A dose record is an SR too, but no report."""

STUDY_KEYS = dict.fromkeys(
    (
        *("StudyInstanceUID", "AccessionNumber", "StudyDate", "StudyTime", "StudyDescription"),
        *("PatientID", "IssuerOfPatientID", "PatientName", "PatientBirthDate", "PatientSex"),
    ),
    "",
)
# Wildcards and list separators. DICOM has no escape for them (PS3.4 C.2.2.2).
SPECIAL = re.compile(r"[*?\\,]")
# Some servers match nothing on an accent, or on a sign that a URL has to escape.
NOT_PLAIN = re.compile(r"[^A-Za-z0-9._-]+")
LONGEST_VALUE = 64


@dataclass(frozen=True, kw_only=True)
class Search:
    """A name matches by the beginnings of its words, in order. The numbers match exactly."""

    name: str = ""
    patient_id: str = ""
    accession: str = ""
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class Matches:
    studies: list[Study]
    """Latest first, and without their images."""
    incomplete: bool


def search_studies(archive: Archive, search: Search) -> Matches:
    words = re.findall(r"[^\s^,]+", search.name)
    patient_id, accession = search.patient_id.strip(), search.accession.strip()
    span = "-".join(f"{end:%Y%m%d}" if end else "" for end in (search.since, search.until))
    keys = {
        "PatientName": "".join(f"{SPECIAL.sub('?', word)}*" for word in words),
        "PatientID": SPECIAL.sub("?", patient_id),
        "AccessionNumber": SPECIAL.sub("?", accession),
        "StudyDate": span if span != "-" else "",
    }
    if not any(keys.values()):
        raise RadAssistError("Give a name, a patient ID, an accession number or a date.")
    if any(len(value) > LONGEST_VALUE or not value.isprintable() for value in keys.values()):
        raise RadAssistError(f"A search takes one line of at most {LONGEST_VALUE} characters.")
    if search.since and search.until and search.since > search.until:
        raise RadAssistError("The first date is after the last.")

    found = _find_studies(archive, keys)
    loosened = [word for word in words if SPECIAL.search(word)]
    plain_keys = {keyword: NOT_PLAIN.sub("*", value) for keyword, value in keys.items()}
    if not found.studies and plain_keys != keys:
        found, loosened = _find_studies(archive, plain_keys), words

    def matches(study: Study) -> bool:
        """What went out as a wildcard is compared here. Servers also skip unknown keys."""
        return (
            patient_id in ("", study.patient.id)
            and accession in ("", study.accession)
            and all(word.casefold() in study.patient.name.casefold() for word in loosened)
        )

    return Matches(list(filter(matches, found.studies)), found.incomplete)


def earlier_studies(archive: Archive, study: Study) -> list[Study]:
    """Latest first. An ID alone is not trusted, but a PACS need not return the issuer."""
    patient = study.patient
    if not (patient.id and patient.birth_date and study.study_date):
        return []
    return [
        other
        for other in search_studies(archive, Search(patient_id=patient.id)).studies
        if other.uid != study.uid
        and other.patient.birth_date == patient.birth_date
        and other.patient.issuer in ("", patient.issuer)
        and other.study_date
        and _moment(other) < _moment(study)
    ]


def radiograph_series(archive: Archive, study_uid: str, *, chest_only: bool = False) -> list[str]:
    return [
        text(series, "SeriesInstanceUID")
        for series in _series(archive, study_uid)
        if code(series, "Modality") in RADIOGRAPHY
        and (not chest_only or CHEST.search(code(series, "BodyPartExamined")))
    ]


def report_uids(archive: Archive, study_uid: str) -> set[str]:
    keys = {"StudyInstanceUID": study_uid, "SOPInstanceUID": "", "SOPClassUID": ""}
    return {
        text(instance, "SOPInstanceUID")
        for series in _series(archive, study_uid)
        if code(series, "Modality") not in RADIOGRAPHY
        for instance in archive.find(
            "IMAGE", keys | {"SeriesInstanceUID": text(series, "SeriesInstanceUID")}, MOST_MATCHES
        )
        if text(instance, "SOPClassUID") in REPORT_CLASSES
    }


def _find_studies(archive: Archive, keys: dict[str, str]) -> Matches:
    # One modality at a time: not every server takes a list.
    answers = [
        archive.find("STUDY", STUDY_KEYS | keys | {"ModalitiesInStudy": modality}, MOST_MATCHES)
        for modality in RADIOGRAPHY
    ]
    found = {study.uid: study for answer in answers for study in map(_study, answer)}
    studies = sorted(found.values(), key=_moment, reverse=True)
    return Matches(studies, incomplete=any(len(answer) == MOST_MATCHES for answer in answers))


def _series(archive: Archive, study_uid: str) -> list[Dataset]:
    # Anything else could match other studies, or become part of a URL.
    if not re.fullmatch(r"\d+(\.\d+)*", study_uid):
        raise RadAssistError("The study has no valid Study Instance UID to ask the PACS for.")
    keys = dict.fromkeys(("SeriesInstanceUID", "Modality", "BodyPartExamined"), "")
    return archive.find("SERIES", keys | {"StudyInstanceUID": study_uid}, MOST_MATCHES)


def _study(match: Dataset) -> Study:
    return Study(
        uid=text(match, "StudyInstanceUID"),
        accession=text(match, "AccessionNumber"),
        patient=read_patient(match),
        images=(),
        study_date=day(match, "StudyDate"),
        study_time=time_of_day(match, "StudyTime"),
        description=text(match, "StudyDescription"),
    )


def _moment(study: Study) -> tuple[date, time]:
    return study.study_date or date.min, study.study_time or time()
