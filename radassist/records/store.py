"""The studies and their drafts."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import json

from radassist.drafting.draft import Draft, Status
from radassist.imaging.study import Study
from radassist.locations import home
from radassist.records.database import Database, now, to_json
from radassist.records.entries import ListedStudy, Progress
from radassist.records.reports import Reports

_LISTED = f"""
    SELECT study, CASE
        WHEN key IN (SELECT study_key FROM signed_reports) THEN '{Progress.SIGNED}'
        WHEN key IN (SELECT study_key FROM unsigned_reports) THEN '{Progress.IN_PROGRESS}'
        WHEN (SELECT status FROM drafts WHERE study_key = key) = '{Status.DECLINED}'
            THEN '{Progress.DECLINED}'
        ELSE '{Progress.NEW}' END
    FROM studies"""


class Records:
    """Studies are named by `Study.key`. Every write is on disk when its method returns."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self.database = Database(self.folder / "records.sqlite3")
        self.reports = Reports(self.database)

    def close(self) -> None:
        self.database.close()

    def add_studies(self, studies: Iterable[Study]) -> None:
        with self.database.transaction() as connection:
            for found in studies:
                known = self.listed(found.key)
                study = _joined(known.study, found) if known else found
                patient = study.patient
                born = patient.birth_date.isoformat() if patient.birth_date else None
                connection.execute(
                    "INSERT INTO studies VALUES (?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT (key) DO UPDATE SET study = excluded.study",
                    (
                        *(study.key, study.accession, patient.id, patient.issuer, born),
                        *(now(), to_json(study)),
                    ),
                )

    def worklist(self) -> list[ListedStudy]:
        """In order of arrival."""
        return [_listed(*row) for row in self.database.query(f"{_LISTED} ORDER BY rowid")]

    def listed(self, key: str) -> ListedStudy | None:
        rows = self.database.query(f"{_LISTED} WHERE key = ?", key)
        return _listed(*rows[0]) if rows else None

    def save_draft(self, key: str, draft: Draft) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                "REPLACE INTO drafts VALUES (?, ?, ?)", (key, draft.status, to_json(draft))
            )

    def draft(self, key: str) -> Draft | None:
        rows = self.database.query("SELECT draft FROM drafts WHERE study_key = ?", key)
        return json.decode(rows[0][0], type=Draft) if rows else None


def _joined(known: Study, found: Study) -> Study:
    """Files may move and images may be added, but each keeps its index: heatmaps refer to it."""
    images = {image.fingerprint or image.path: image for image in (*known.images, *found.images)}
    return replace(known, images=tuple(images.values()))


def _listed(study: str, progress: str) -> ListedStudy:
    return ListedStudy(json.decode(study, type=Study), Progress(progress))
