"""One entry for each signature, server and format. Signing adds them: see `schema.outbox`."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from msgspec import json

from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.records.audit import Action, audit_within
from radassist.records.database import Database, now

KEY_IMAGES = "key-images"
FIRST_PAUSE, LONGEST_PAUSE = 10, 600
MOST_FINISHED_SHOWN = 200

Route = tuple[str, str]
"""A server's name and a format."""

_UNSENT = "state IN ('waiting', 'failed')"
_ENTRIES = """SELECT id, study, number, kind, reader, server, format, state, attempts, problem
    FROM outbox JOIN signed_reports USING (study_key, number) JOIN studies ON key = study_key"""


class Delivery(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"
    """Refused, and not tried again until someone asks."""
    CANCELLED = "cancelled"
    WITHDRAWN = "withdrawn"
    """Retracted before it was known to have arrived."""


@dataclass(frozen=True)
class Entry:
    id: int
    study: Study
    number: int
    kind: str
    reader: str
    server: str
    format: str
    state: Delivery
    attempts: int
    problem: str

    @property
    def unsent(self) -> bool:
        return self.state in (Delivery.WAITING, Delivery.FAILED)


class Outbox:
    def __init__(self, database: Database) -> None:
        self.database = database

    def set_routes(self, routes: Collection[Route]) -> None:
        """Where reports go that are signed from now on."""
        known = set(self.database.query("SELECT server, format FROM routes"))
        if known != set(routes):
            with self.database.transaction() as connection:
                for route in known.difference(routes):
                    connection.execute("DELETE FROM routes WHERE server = ? AND format = ?", route)
                for route in routes:
                    connection.execute(
                        "INSERT OR IGNORE INTO routes VALUES (?, ?, ?)", (*route, now())
                    )

    def add(self, study: Study, routes: Collection[Route]) -> None:
        """The standing report, its addenda and any cancelled retraction, each unless sent."""
        key = study.key
        if not routes:
            raise RadAssistError("No server is set up to take reports.")
        if not study.patient.id:
            raise RadAssistError(
                "This study has no patient ID, so no system could file its report."
            )
        with self.database.transaction() as connection:
            revived = connection.executemany(
                "UPDATE outbox SET state = 'waiting', retry_at = 0 WHERE state = 'cancelled'"
                " AND study_key = ?1 AND server = ?2 AND number IN ("
                "SELECT number FROM signed_reports WHERE study_key = ?1 AND kind = 'retraction')",
                [(key, server) for server, _ in routes],
            ).rowcount
            sql = "SELECT number FROM standing_reports WHERE study_key = ?"
            if not (report := connection.execute(sql, (key,)).fetchone()):
                if revived:
                    return
                raise RadAssistError("Only a signed report that is not retracted can be sent.")
            for server, format_ in routes:
                connection.execute(
                    "INSERT INTO outbox (study_key, number, server, format)"
                    " SELECT study_key, number, ?, ? FROM signed_reports"
                    " WHERE study_key = ? AND number >= ? AND (kind = 'report' OR NOT ?)"
                    " ON CONFLICT DO UPDATE SET state = 'waiting', retry_at = 0"
                    " WHERE state != 'sent'",
                    (server, format_, key, report[0], format_ == KEY_IMAGES),
                )

    def entries(self) -> list[Entry]:
        """All that is unsent, oldest first, and then the latest of the rest."""
        finished = self._entries(f"NOT {_UNSENT} ORDER BY id DESC LIMIT ?", MOST_FINISHED_SHOWN)
        return self.unsent() + finished

    def unsent(self) -> list[Entry]:
        return self._entries(f"{_UNSENT} ORDER BY id")

    def count_unsent(self) -> tuple[int, int]:
        """All of them, and those that have met a problem."""
        sql = f"SELECT count(*), count(nullif(problem, '')) FROM outbox WHERE {_UNSENT}"
        ((unsent, troubled),) = self.database.query(sql)
        return unsent, troubled

    def of_study(self, key: str) -> list[Entry]:
        return self._entries("study_key = ? ORDER BY id", key)

    def next_due(self, but_not_to: Collection[str] = ()) -> Entry | None:
        """A signature waits for those before it on the same route."""
        entries = self._entries(
            # A time past the longest pause means that the clock has been set back.
            f"""{_UNSENT} AND state = 'waiting' AND retry_at NOT BETWEEN ? AND ?
            AND server NOT IN (SELECT value FROM json_each(?)) AND NOT EXISTS (
                SELECT 1 FROM outbox AS earlier
                WHERE (earlier.study_key, earlier.server, earlier.format)
                    = (outbox.study_key, outbox.server, outbox.format)
                AND earlier.number < outbox.number AND earlier.{_UNSENT}
            ) ORDER BY attempts, id LIMIT 1""",
            *(time.time(), time.time() + LONGEST_PAUSE, json.encode(list(but_not_to)).decode()),
        )
        return next(iter(entries), None)

    def begin(self, entry: Entry) -> bool:
        """Counts the attempt before it is made. False if it was withdrawn in the meantime."""
        return self._update("attempts = attempts + 1", "state = 'waiting'", entry.id)

    def mark_sent(self, entry: Entry) -> None:
        with self.database.transaction() as connection:
            sql = "UPDATE outbox SET state = 'sent', problem = '' WHERE id = ?"
            connection.execute(sql, (entry.id,))
            action = f"{Action.SENT} {entry.format} to {entry.server}"
            audit_within(connection, action, entry.study.key, entry.reader)

    def mark_unsent(self, entry: Entry, problem: str, *, try_again: bool) -> None:
        state = Delivery.WAITING if try_again else Delivery.FAILED
        retry_at = time.time() + min(FIRST_PAUSE * 2**entry.attempts, LONGEST_PAUSE)
        changes = "state = ?, retry_at = ?, problem = ?"
        self._update(changes, "state = 'waiting'", state, retry_at, problem, entry.id)

    def retry(self) -> None:
        with self.database.transaction() as connection:
            connection.execute(f"UPDATE outbox SET state = 'waiting', retry_at = 0 WHERE {_UNSENT}")

    def cancel(self, entry_id: int) -> None:
        if not self._update("state = 'cancelled'", _UNSENT, entry_id):
            raise RadAssistError(f"The outbox has no unsent entry {entry_id}.")

    def _update(self, changes: str, condition: str, *parameters: object) -> bool:
        with self.database.transaction() as connection:
            sql = f"UPDATE outbox SET {changes} WHERE {condition} AND id = ?"
            return connection.execute(sql, parameters).rowcount > 0

    def _entries(self, condition: str, *parameters: object) -> list[Entry]:
        rows = self.database.query(f"{_ENTRIES} WHERE {condition}", *parameters)
        return [
            Entry(id_, json.decode(study, type=Study), n, kind, by, to, as_, Delivery(state), *rest)
            for id_, study, n, kind, by, to, as_, state, *rest in rows
        ]
