"""The studies, their drafts, unsigned work and the correction log."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from msgspec import json

from radassist.drafting.draft import Draft, Sentence, Status
from radassist.imaging.study import Study
from radassist.language.tags import State
from radassist.locations import home
from radassist.records.database import Database
from radassist.records.entries import ListedStudy, Progress, SignedReport, Work
from radassist.reporting.report import Report

_WORK = "text, seconds, answers, written"
_SIGNATURE = "reader, signed_at, draft"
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
        self._database = Database(self.folder / "records.sqlite3")

    def close(self) -> None:
        self._database.close()

    def add_studies(self, studies: Iterable[Study]) -> None:
        with self._database.transaction() as connection:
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
                        *(_now(), _json(study)),
                    ),
                )

    def worklist(self) -> list[ListedStudy]:
        """In order of arrival."""
        return [_listed(*row) for row in self._database.query(f"{_LISTED} ORDER BY rowid")]

    def listed(self, key: str) -> ListedStudy | None:
        rows = self._database.query(f"{_LISTED} WHERE key = ?", key)
        return _listed(*rows[0]) if rows else None

    def save_draft(self, key: str, draft: Draft) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "REPLACE INTO drafts VALUES (?, ?, ?)", (key, draft.status, _json(draft))
            )

    def draft(self, key: str) -> Draft | None:
        rows = self._database.query("SELECT draft FROM drafts WHERE study_key = ?", key)
        return json.decode(rows[0][0], type=Draft) if rows else None

    def save_work(self, key: str, work: Work) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                f"REPLACE INTO unsigned_reports (study_key, saved_at, {_WORK})"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (key, _now(), *_work_row(work)),
            )

    def work(self, key: str) -> Work | None:
        """The unsigned report, if the reader has begun one."""
        sql = f"SELECT {_WORK} FROM unsigned_reports WHERE study_key = ?"
        rows = self._database.query(sql, key)
        return _work(*rows[0]) if rows else None

    def sign(self, key: str, signed: SignedReport) -> None:
        model = signed.draft.model if signed.draft else None
        signature = (signed.reader, signed.signed_at.isoformat(), _json(signed.draft))
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO signed_reports"
                f" (study_key, number, model_version, {_SIGNATURE}, {_WORK})"
                " VALUES (?, 1, ?, ?, ?, ?, ?, ?, ?, ?)",
                (key, model, *signature, *_work_row(signed)),
            )
            connection.execute("DELETE FROM unsigned_reports WHERE study_key = ?", (key,))

    def signed(self, key: str) -> SignedReport | None:
        sql = f"SELECT {_SIGNATURE}, {_WORK} FROM signed_reports WHERE study_key = ? AND number = 1"
        rows = self._database.query(sql, key)
        if not rows:
            return None
        reader, signed_at, draft, *work = rows[0]
        return SignedReport(
            **vars(_work(*work)),
            reader=reader,
            signed_at=datetime.fromisoformat(signed_at),
            draft=json.decode(draft, type=Draft | None),
        )


def _joined(known: Study, found: Study) -> Study:
    """Files may move and images may be added, but each keeps its index: heatmaps refer to it."""
    images = {image.fingerprint or image.path: image for image in (*known.images, *found.images)}
    return replace(known, images=tuple(images.values()))


def _listed(study: str, progress: str) -> ListedStudy:
    return ListedStudy(json.decode(study, type=Study), Progress(progress))


def _work_row(work: Work) -> tuple[str, float, str, str]:
    return work.report.text, work.seconds, _json(work.answers), _json(work.written)


def _work(text: str, seconds: float, answers: str, written: str) -> Work:
    return Work(
        report=Report(text),
        seconds=seconds,
        answers=json.decode(answers, type=dict[str, State]),
        written=json.decode(written, type=tuple[Sentence, ...]),
    )


def _json(value: object) -> str:
    return json.encode(value).decode()


def _now() -> str:
    return datetime.now(UTC).isoformat()
