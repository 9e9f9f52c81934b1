"""Who did what to which study, and when. It outlives a deleted patient, and does not name them."""

import secrets
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from radassist.records.database import Database, now


class Action(StrEnum):
    OPENED = "opened"
    SIGNED = "signed"
    ADDENDUM = "addendum"
    RETRACTED = "retracted"
    CALLED = "called"
    EXPORTED = "exported"
    SENT = "sent"
    DELETED = "deleted"


@dataclass(frozen=True)
class Audited:
    at: datetime
    action: str
    reader: str
    study_key: str | None
    """None once the study is deleted."""
    trail: str
    """Shared by the entries of one study, even then."""


def audit(database: Database, action: str, study_key: str | None, reader: str) -> None:
    """`action` is an `Action`, which a detail that identifies nobody may follow."""
    with database.transaction() as connection:
        audit_within(connection, action, study_key, reader)


def audit_within(
    connection: sqlite3.Connection, action: str, study_key: str | None, reader: str
) -> None:
    """As part of the action's own transaction. Audit a deletion before making it."""
    connection.execute(
        "INSERT INTO audit (at, action, reader, study_key, trail) VALUES (:at, :action, :reader,"
        " (SELECT key FROM studies WHERE key = :key),"
        " coalesce((SELECT trail FROM audit WHERE study_key = :key), :new))",
        {"at": now(), "action": action, "reader": reader, "key": study_key}
        | {"new": secrets.token_hex(8)},
    )


def audit_trail(
    database: Database, study_key: str | None = None, *, latest: int | None = None
) -> list[Audited]:
    """Of one study or of all, oldest first."""
    rows = database.query(
        "SELECT at, action, reader, study_key, trail FROM audit"
        " WHERE study_key IS coalesce(?, study_key)"
        " ORDER BY at DESC, id DESC LIMIT coalesce(?, -1)",
        *(study_key, latest),
    )
    return [Audited(datetime.fromisoformat(at), *rest) for at, *rest in reversed(rows)]
