"""One SQLite file: private to its owner, durable, and brought up to date when opened."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import json

from radassist.errors import RadAssistError
from radassist.records.schema import MIGRATIONS

PATIENCE_SECONDS = 30
"""How long a write waits for another process's."""
OPENING_PATIENCE_SECONDS = 900
"""Another process may be rewriting the file."""
QUICKLY_REWRITTEN_BYTES = 32_000_000
PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


class Database:
    """Safe to share between threads."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._guarded("open"):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its journal files the mode of this one.
            if not path.exists():
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path, OPENING_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            for pragma in (*PRAGMAS, f"busy_timeout = {PATIENCE_SECONDS * 1000}"):
                self._connection.execute(f"PRAGMA {pragma}")
        if self.query("PRAGMA user_version") != [(len(migrations),)]:
            self._migrate(migrations)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._guarded("read"):
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded("save to"), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def erase_free_space(self) -> bool:
        """Leave no trace of deleted rows, in the file or in its journal.

        That holds up every other writer, so a large file that is open elsewhere gets only its
        journal emptied, and this returns False.
        """
        execute = self._connection.execute
        with self._guarded("tidy"):
            ((pages, size),) = execute("SELECT * FROM pragma_page_count, pragma_page_size")
            rewrite = pages * size <= QUICKLY_REWRITTEN_BYTES or self._leave_wal_mode()
            try:
                if rewrite:
                    execute("VACUUM")
            finally:
                execute("PRAGMA journal_mode = WAL").fetchall()
            ((busy, *_),) = execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return rewrite and not busy

    def close(self) -> None:
        with self._guarded("close"):
            self._connection.close()

    def _leave_wal_mode(self) -> bool:
        """SQLite lets only the sole connection do so. Whoever opens the file then has to wait."""
        try:
            self._connection.execute("PRAGMA journal_mode = DELETE").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def _migrate(self, migrations: Sequence[Sequence[str]]) -> None:
        with self.transaction() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > len(migrations):
                raise RadAssistError(f"{self.path} is from a newer RadAssist. Upgrade to open it.")
            for number, statements in enumerate(migrations[version:], start=version + 1):
                for statement in statements:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number}")

    @contextmanager
    def _guarded(self, verb: str) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                # SQLite says no more than this of a quota that is used up.
                hint = " Is the disk full?" if str(error) == "disk I/O error" else ""
                raise RadAssistError(f"Could not {verb} {self.path}: {error}.{hint}") from error


def to_json(value: object) -> str:
    return json.encode(value).decode()


def now() -> str:
    return datetime.now(UTC).isoformat()
