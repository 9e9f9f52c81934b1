"""Adding to the records what a copy of them has and they lack. Nothing of theirs is lost."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from radassist.records.corrections.patients import deletion_mark
from radassist.records.database import Database

NOT_RESENT = "Restored from a backup. Check whether it arrived before you send it again."

REPLACED = ("drafts", "pending_calls", "kept_images")
"""What the copy has of these supersedes what the records have."""

_UNSIGNED = """SELECT study_key FROM {0}.unsigned_reports
    UNION SELECT study_key FROM {0}.unsigned_addenda"""
_SIGNATURES = "(SELECT count(*) FROM {0}.signed_reports WHERE study_key = theirs.key)"

# `lead` is how many more signatures the copy has.
_COMPARE = f"""CREATE TEMP TABLE compared AS SELECT
    key, accession,
    key NOT IN (SELECT key FROM main.studies) AS missing,
    EXISTS (
        SELECT 1 FROM main.deleted_studies
        WHERE hash = deletion_mark(key) AND deleted_at > theirs.added_at
    ) AS deleted,
    EXISTS (
        SELECT 1 FROM copy.signed_reports AS a JOIN main.signed_reports AS b
        USING (study_key, number)
        WHERE study_key = theirs.key AND (a.kind, a.signed_at) != (b.kind, b.signed_at)
        AND NOT (
            a.imported AND b.imported
            AND json_extract(a.entry, '$.report') = json_extract(b.entry, '$.report')
        )
    ) AS diverged,
    {_SIGNATURES.format("copy")} - {_SIGNATURES.format("main")} AS lead,
    key IN ({_UNSIGNED.format("main")}) AS begun,
    key IN ({_UNSIGNED.format("copy")}) AS begun_in_copy
FROM copy.studies AS theirs"""
_TAKE = """CREATE TEMP TABLE taken AS SELECT key FROM compared
WHERE NOT (deleted OR diverged OR begun) AND (missing OR lead > 0 OR lead = 0 AND begun_in_copy)"""
_CONFLICTS = """SELECT key, accession FROM compared
WHERE NOT deleted AND (diverged OR begun AND lead > 0)"""


@dataclass(frozen=True)
class Merged:
    taken: list[str]
    """The keys of the studies that were missing, or behind."""
    conflicts: dict[str, str]
    """Accession numbers by key, of those for which the records hold other words."""
    deleted: int
    """Of those that stay deleted."""


def merge(database: Database, copy: Path) -> Merged:
    """All or nothing. Both must be at the same version of the schema."""
    database.query("ATTACH ? AS copy", str(copy))
    try:
        with database.transaction() as connection:
            connection.create_function("deletion_mark", 1, deletion_mark)
            connection.execute(_COMPARE)
            connection.execute(_TAKE)
            _copy_studies(connection)
            _copy_the_rest(connection)
            merged = Merged(
                [key for (key,) in connection.execute("SELECT key FROM taken")],
                dict(connection.execute(_CONFLICTS).fetchall()),
                connection.execute("SELECT count(*) FROM compared WHERE deleted").fetchone()[0],
            )
            for table in ("compared", "taken"):
                connection.execute(f"DROP TABLE temp.{table}")
            return merged
    finally:
        database.query("DETACH copy")


def _copy_studies(connection: sqlite3.Connection) -> None:
    taken = "IN (SELECT key FROM taken)"
    # The copy's boxes and heatmaps refer to its own order of the images.
    connection.execute(
        f"INSERT INTO main.studies SELECT * FROM copy.studies WHERE key {taken}"
        " ON CONFLICT (key) DO UPDATE SET study = excluded.study"
    )
    for table in REPLACED:
        connection.execute(f"DELETE FROM main.{table} WHERE study_key {taken}")
    ((last_queued,),) = connection.execute("SELECT coalesce(max(id), 0) FROM main.outbox")
    # The trigger that keeps signatures in order would refuse one that is there already.
    new = "AND (study_key, number) NOT IN (SELECT study_key, number FROM main.signed_reports)"
    _copy_rows(connection, "signed_reports", f"{new} ORDER BY study_key, number")
    # A restore sends nothing: the copy's queue replaces what those signatures have just queued.
    connection.execute("DELETE FROM main.outbox WHERE id > ?", (last_queued,))
    _copy_rows(connection, "outbox")
    connection.execute(
        "UPDATE main.outbox SET state = 'failed', problem = ? WHERE id > ? AND state = 'waiting'",
        (NOT_RESENT, last_queued),
    )
    tables = connection.execute(
        "SELECT tables.name FROM main.sqlite_schema AS tables, pragma_table_info(tables.name) AS c"
        " WHERE tables.type = 'table' AND c.name = 'study_key'"
        " AND tables.name NOT IN ('signed_reports', 'outbox', 'audit')"
    )
    for (table,) in tables.fetchall():
        _copy_rows(connection, table)


def _copy_rows(connection: sqlite3.Connection, table: str, clauses: str = "") -> None:
    """Those of the studies taken, in order. An `id` is only a place in its own database."""
    names = [n for (n,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    columns = ", ".join(f'"{name}"' for name in names if name != "id")
    order = "ORDER BY id" if "id" in names and not clauses else ""
    connection.execute(
        f"INSERT OR IGNORE INTO main.{table} ({columns}) SELECT {columns} FROM copy.{table}"
        f" WHERE study_key IN (SELECT key FROM taken) {clauses} {order}"
    )


def _copy_the_rest(connection: sqlite3.Connection) -> None:
    connection.execute(
        "INSERT INTO main.audit (at, action, reader, study_key, trail)"
        " SELECT at, action, reader,"
        "  (SELECT key FROM compared WHERE key = study_key AND NOT deleted), trail FROM copy.audit"
        " WHERE (at, action, trail) NOT IN (SELECT at, action, trail FROM main.audit) ORDER BY id"
    )
    connection.execute(
        "INSERT INTO main.deleted_studies SELECT * FROM copy.deleted_studies WHERE true"
        " ON CONFLICT (hash) DO UPDATE SET deleted_at = max(deleted_at, excluded.deleted_at)"
    )
    # The older key has made the pseudonyms that are already out there.
    connection.execute(
        "INSERT INTO main.site_key SELECT * FROM copy.site_key WHERE true ON CONFLICT (id)"
        " DO UPDATE SET secret = excluded.secret, made_at = excluded.made_at"
        " WHERE excluded.made_at < made_at"
    )
