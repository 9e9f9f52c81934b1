"""The studies and their drafts."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import time
from pathlib import Path

from msgspec import json

from radassist.drafting.draft import Draft
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.locations import home
from radassist.records.database import Database, now, to_json
from radassist.records.reports import Reports
from radassist.records.worklist import Query, Row, Worklist, enter_draft, enter_study

DATABASE = "records.sqlite3"


class Records:
    """Studies are named by `Study.key`. Every write is on disk when its method returns."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self.database = Database(self.folder / DATABASE)
        self.reports = Reports(self.database)

    def close(self) -> None:
        self.database.close()

    def add_studies(self, studies: Iterable[Study], *, listed: bool = True) -> None:
        """A study that is not `listed`, such as a prior, stays out of the worklist until it is."""
        with self.database.transaction() as connection:
            for found in studies:
                key = found.key
                known = self.study(key)
                study = _joined(known, found) if known else found
                if study != known:
                    connection.execute(
                        "INSERT INTO studies VALUES (?, ?, ?, ?, ?, ?, ?)"
                        " ON CONFLICT (key) DO UPDATE SET study = excluded.study",
                        (key, study.accession, *_patient(study), now(), to_json(study)),
                    )
                if listed or Worklist(self.database).id_of(key):
                    grew = known is not None and len(study.images) > len(known.images)
                    enter_study(connection, study, grew=grew)

    def study(self, key: str) -> Study | None:
        return next(iter(self._studies("key = ?", key)), None)

    def by_accession(self, accession: str) -> Study:
        studies = self._studies("accession = ? AND accession != ''", accession.strip())
        if not studies:
            raise RadAssistError(f"No study has the accession number {accession}.")
        if len(studies) > 1:
            raise RadAssistError(f"{len(studies)} studies have the accession number {accession}.")
        return studies[0]

    def earlier_studies(self, study: Study) -> list[Study]:
        """Of the same patient by ID, issuer and birth date. Latest first.

        Most modalities name no issuer. Two hospitals may then share an ID, so the name must match.
        """
        patient = study.patient
        if not (patient.id and patient.birth_date and (patient.issuer or _name(study))):
            return []
        same = self._studies("patient_id = ? AND issuer = ? AND birth_date = ?", *_patient(study))
        same = [other for other in same if patient.issuer or _name(other) == _name(study)]
        earlier = [other for other in same if _precedes(other, study)]
        return sorted(earlier, key=lambda s: (s.study_date, s.study_time or time()), reverse=True)

    def worklist(self) -> list[Row]:
        """All of it, in order of priority. The window pages through a `Worklist` instead."""
        worklist = Worklist(self.database)
        ids = worklist.find(Query()).all
        rows = worklist.rows(ids)
        return [rows[id_] for id_ in ids if id_ in rows]

    def listed(self, key: str) -> Row | None:
        return Worklist(self.database).row_of(key)

    def save_draft(self, key: str, draft: Draft) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                "REPLACE INTO drafts VALUES (?, ?, ?)", (key, draft.status, to_json(draft))
            )
            enter_draft(connection, key, draft)

    def draft(self, key: str) -> Draft | None:
        rows = self.database.query("SELECT draft FROM drafts WHERE study_key = ?", key)
        return json.decode(rows[0][0], type=Draft) if rows else None

    def _studies(self, condition: str, *parameters: object) -> list[Study]:
        rows = self.database.query(f"SELECT study FROM studies WHERE {condition}", *parameters)
        return [json.decode(study, type=Study) for (study,) in rows]


def _patient(study: Study) -> tuple[str, str, str | None]:
    patient = study.patient
    born = patient.birth_date.isoformat() if patient.birth_date else None
    return patient.id, patient.issuer, born


def _name(study: Study) -> list[str]:
    return study.patient.name.casefold().replace("^", " ").split()


def _precedes(one: Study, other: Study) -> bool:
    """On one day, only when both give their time."""
    if not one.study_date or not other.study_date:
        return False
    if one.study_date == other.study_date and one.study_time and other.study_time:
        return one.study_time < other.study_time
    return one.study_date < other.study_date


def _joined(known: Study, found: Study) -> Study:
    """Files may move and images may be added, but each keeps its index: heatmaps refer to it."""
    images = {image.fingerprint or image.path: image for image in (*known.images, *found.images)}
    priority = max(known.priority, found.priority)
    return replace(known, images=tuple(images.values()), priority=priority)
