"""Unsigned work and the correction log."""

from datetime import datetime

from msgspec import json

from radassist.drafting.draft import Draft, Sentence
from radassist.language.tags import State
from radassist.records.database import Database, now, to_json
from radassist.records.entries import SignedReport, Work
from radassist.reporting.report import Report

_WORK = "text, seconds, answers, written"
_SIGNATURE = "reader, signed_at, draft"


class Reports:
    def __init__(self, database: Database) -> None:
        self.database = database

    def save_work(self, key: str, work: Work) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                f"REPLACE INTO unsigned_reports (study_key, saved_at, {_WORK})"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (key, now(), *_work_row(work)),
            )

    def work(self, key: str) -> Work | None:
        """The unsigned report, if the reader has begun one."""
        sql = f"SELECT {_WORK} FROM unsigned_reports WHERE study_key = ?"
        rows = self.database.query(sql, key)
        return _work(*rows[0]) if rows else None

    def sign(self, key: str, signed: SignedReport) -> None:
        model = signed.draft.model if signed.draft else None
        signature = (signed.reader, signed.signed_at.isoformat(), to_json(signed.draft))
        with self.database.transaction() as connection:
            connection.execute(
                "INSERT INTO signed_reports"
                f" (study_key, number, model_version, {_SIGNATURE}, {_WORK})"
                " VALUES (?, 1, ?, ?, ?, ?, ?, ?, ?, ?)",
                (key, model, *signature, *_work_row(signed)),
            )
            connection.execute("DELETE FROM unsigned_reports WHERE study_key = ?", (key,))

    def signed(self, key: str) -> SignedReport | None:
        sql = f"SELECT {_SIGNATURE}, {_WORK} FROM signed_reports WHERE study_key = ? AND number = 1"
        rows = self.database.query(sql, key)
        if not rows:
            return None
        reader, signed_at, draft, *work = rows[0]
        return SignedReport(
            **vars(_work(*work)),
            reader=reader,
            signed_at=datetime.fromisoformat(signed_at),
            draft=json.decode(draft, type=Draft | None),
        )


def _work_row(work: Work) -> tuple[str, float, str, str]:
    return work.report.text, work.seconds, to_json(work.answers), to_json(work.written)


def _work(text: str, seconds: float, answers: str, written: str) -> Work:
    return Work(
        report=Report(text),
        seconds=seconds,
        answers=json.decode(answers, type=dict[str, State]),
        written=json.decode(written, type=tuple[Sentence, ...]),
    )
