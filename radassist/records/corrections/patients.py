"""Finding all of one patient's studies, and remembering that they were deleted."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from msgspec import json

from radassist.imaging.study import Study, digest
from radassist.records.database import Database, now


@dataclass(frozen=True)
class Person:
    studies: tuple[Study, ...]

    @property
    def description(self) -> str:
        """With every name that they have had."""
        patient = self.studies[0].patient
        names = dict.fromkeys(s.patient.name.replace("^", " ").strip() for s in self.studies)
        parts = (
            " or ".join(filter(None, names)) or "No name",
            patient.id and f"ID {patient.id}",
            patient.issuer and f"issued by {patient.issuer}",
            f"born {born.day} {born:%b %Y}" if (born := patient.birth_date) else "",
        )
        return ", ".join(filter(None, parts))


def person_of(study: Study) -> tuple[object, ...]:
    """The same for one person's studies. It takes two agreeing details: an ID is often reused."""
    patient = study.patient
    if patient.id and patient.birth_date:
        return patient.id, patient.issuer, patient.birth_date
    if patient.name and (patient.id or patient.birth_date):
        return patient.id, patient.issuer, patient.birth_date, patient.name.casefold()
    return (study.key,)


def find_people(database: Database, number: str) -> list[Person]:
    """By patient ID or accession number. Whoever shares an ID with them is listed too."""
    number = number.strip()
    asked = _studies(database, "?1 != '' AND (patient_id = ?1 OR accession = ?1)", number)
    wanted = {person_of(study) for study in asked}
    people = defaultdict[tuple[object, ...], list[Study]](list)
    for patient_id in sorted({study.patient.id for study in asked}):
        for study in _studies(database, "patient_id = ?", patient_id):
            if patient_id or person_of(study) in wanted:
                people[person_of(study)].append(study)
    return [Person(tuple(studies)) for studies in people.values()]


def studies_now(database: Database, person: Person) -> list[Study]:
    """With any that have arrived since the person was found."""
    first = person.studies[0]
    sharing = _studies(database, "patient_id = ?", first.patient.id)
    return [study for study in sharing if person_of(study) == person_of(first)]


def delete_study(connection: sqlite3.Connection, key: str) -> None:
    """Every table that refers to it follows."""
    connection.execute("DELETE FROM studies WHERE key = ?", (key,))
    connection.execute("REPLACE INTO deleted_studies VALUES (?, ?)", (deletion_mark(key), now()))


def was_deleted(database: Database, key: str) -> bool:
    """And has not been opened or received again since."""
    sql = "SELECT 1 FROM deleted_studies WHERE hash = ? EXCEPT SELECT 1 FROM studies WHERE key = ?"
    return bool(database.query(sql, deletion_mark(key), key))


def deletion_mark(key: str) -> str:
    return digest("deleted", key)


def _studies(database: Database, condition: str, value: str) -> list[Study]:
    rows = database.query(f"SELECT study FROM studies WHERE {condition} ORDER BY added_at", value)
    return [json.decode(study, type=Study) for (study,) in rows]
