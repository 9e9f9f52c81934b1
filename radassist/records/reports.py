"""Unsigned work, the correction log, and what follows a signature."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from msgspec import json

from radassist.errors import RadAssistError
from radassist.records.audit import Action, audit_within
from radassist.records.database import Database, now, to_json
from radassist.records.entries import History, PendingCall, SignedReport, Statement, Work
from radassist.reporting.calls import Call, Outcome


class AlreadyBegun(RadAssistError):
    """An imported report never takes the place of a reader's words."""


class Reports:
    """Each signature is audited in the transaction that stores it."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def save_work(self, key: str, work: Work) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                "REPLACE INTO unsigned_reports VALUES (?, ?, ?)", (key, now(), to_json(work))
            )

    def work(self, key: str) -> Work | None:
        """The unsigned report, if the reader has begun one."""
        rows = self.database.query("SELECT work FROM unsigned_reports WHERE study_key = ?", key)
        return json.decode(rows[0][0], type=Work) if rows else None

    def sign(self, key: str, signed: SignedReport) -> None:
        with self.database.transaction() as connection:
            if signed.imported and self.work(key):
                raise AlreadyBegun("a reader has begun a report on this study, which stays")
            _append(connection, key, "report", signed)
            connection.execute("DELETE FROM unsigned_reports WHERE study_key = ?", (key,))
            _track_calls(connection, key, signed)
            audit_within(connection, Action.SIGNED, key, signed.reader)

    def signed(self, key: str) -> SignedReport | None:
        """The report that stands: never a retracted one."""
        rows = self.database.query("SELECT entry FROM standing_reports WHERE study_key = ?", key)
        return json.decode(rows[0][0], type=SignedReport) if rows else None

    def history(self, key: str, *, upto: int | None = None) -> History | None:
        """Of the latest report, retracted or not; or as it stood at the signature `upto`."""
        rows = self.database.query(
            "SELECT number, kind, entry FROM signed_reports"
            " WHERE study_key = ? AND number <= coalesce(?, number) ORDER BY number",
            *(key, upto),
        )
        history = None
        for number, kind, entry in rows:
            if history is None or kind == "report":
                history = History(report=json.decode(entry, type=SignedReport), number=number)
            elif kind == "addendum":
                addendum = json.decode(entry, type=Statement)
                history = replace(history, addenda=(*history.addenda, addendum))
            else:
                history = replace(history, retraction=json.decode(entry, type=Statement))
        return history

    def all_signed(self) -> Iterator[tuple[str, History]]:
        """Each study's key and unretracted report, oldest first, read one at a time."""
        keys = self.database.query("SELECT study_key FROM standing_reports ORDER BY signed_at")
        for (key,) in keys:
            if (history := self.history(key)) and not history.retraction:
                yield key, history

    def save_addendum(self, key: str, text: str) -> None:
        """One that is not yet signed."""
        with self.database.transaction() as connection:
            _forget_addendum(connection, key)
            if text:
                connection.execute("INSERT INTO unsigned_addenda VALUES (?, ?)", (key, text))

    def unsigned_addendum(self, key: str) -> str:
        rows = self.database.query("SELECT text FROM unsigned_addenda WHERE study_key = ?", key)
        return str(rows[0][0]) if rows else ""

    def add_addendum(self, key: str, addendum: Statement) -> None:
        with self.database.transaction() as connection:
            _append(connection, key, "addendum", addendum)
            _forget_addendum(connection, key)
            _track_calls(connection, key, addendum)
            audit_within(connection, Action.ADDENDUM, key, addendum.reader)

    def retract(self, key: str, reason: Statement) -> None:
        """The study can then be reported afresh. A pending call stays: someone has the finding."""
        with self.database.transaction() as connection:
            _append(connection, key, "retraction", reason)
            _forget_addendum(connection, key)
            audit_within(connection, Action.RETRACTED, key, reason.reader)

    def pending_calls(self) -> list[PendingCall]:
        """Oldest first."""
        rows = self.database.query("SELECT * FROM pending_calls ORDER BY since")
        return [
            PendingCall(key, result, reader, datetime.fromisoformat(since))
            for key, result, reader, since in rows
        ]

    def record_calls(self, key: str, addendum: Statement) -> None:
        """Settle pending calls by an addendum, and leave the one that is being written alone."""
        with self.database.transaction() as connection:
            # A call about a retracted report has no place in the one that has replaced it.
            history = self.history(key)
            calls: list[Call] = []
            if history and self.signed(key):
                calls += history.report.calls
                calls += [call for earlier in history.addenda for call in earlier.calls]
            raised = {call.result for call in calls}
            if raised.issuperset(call.result for call in addendum.calls):
                _append(connection, key, "addendum", addendum)
            else:
                connection.execute("INSERT INTO late_calls VALUES (?, ?)", (key, to_json(addendum)))
            _track_calls(connection, key, addendum)
            audit_within(connection, Action.CALLED, key, addendum.reader)

    def late_calls(self, key: str) -> list[Statement]:
        """Those recorded after their report had been retracted, oldest first."""
        sql = "SELECT entry FROM late_calls WHERE study_key = ? ORDER BY rowid"
        return [json.decode(entry, type=Statement) for (entry,) in self.database.query(sql, key)]


def _append(
    connection: sqlite3.Connection, key: str, kind: str, entry: SignedReport | Statement
) -> None:
    report = entry if isinstance(entry, SignedReport) else None
    connection.execute(
        "INSERT INTO signed_reports"
        " SELECT ?, count(*) + 1, ?, ?, ?, ?, ?, ? FROM signed_reports WHERE study_key = ?",
        (
            *(key, kind, entry.reader, entry.signed_at.isoformat()),
            bool(report and report.imported),
            report.draft.model if report and report.draft else None,
            *(to_json(entry), key),
        ),
    )


def _forget_addendum(connection: sqlite3.Connection, key: str) -> None:
    connection.execute("DELETE FROM unsigned_addenda WHERE study_key = ?", (key,))


def _track_calls(
    connection: sqlite3.Connection, key: str, signed: SignedReport | Statement
) -> None:
    for call in signed.calls:
        if call.outcome is Outcome.PENDING:
            connection.execute(
                "INSERT OR IGNORE INTO pending_calls VALUES (?, ?, ?, ?)",
                (key, call.result, signed.reader, signed.signed_at.isoformat()),
            )
        else:
            connection.execute(
                "DELETE FROM pending_calls WHERE study_key = ? AND result = ?", (key, call.result)
            )
