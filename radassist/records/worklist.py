"""Searching and sorting the worklist, without loading it."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from enum import StrEnum

from msgspec import json

from radassist.drafting.draft import Draft
from radassist.imaging.study import Study
from radassist.language.tags import TAGS, State
from radassist.records.database import Database, to_json
from radassist.records.entries import Progress

MOST_SEARCH_WORDS = 20


class Order(StrEnum):
    PRIORITY = "priority"
    CRITICAL = "critical"
    PATIENT = "patient"
    ACCESSION = "accession"
    DATE = "date"
    STATUS = "status"


_DONE = "(progress NOT IN ('new', 'declined', 'in progress') AND NOT late_image)"
_UNTOUCHED = "progress IN ('new', 'declined')"
# What is done goes last, newest first.
_WAITING = f"CASE WHEN {_DONE} THEN waiting_since END DESC, urgency DESC, waiting_since, id"
_ORDERS = {
    Order.PRIORITY: f"{_DONE}, {_WAITING}",
    # The model's suspicion never outranks the referrer's priority.
    Order.CRITICAL: f"{_DONE}, urgency * NOT {_DONE} DESC, concern * NOT {_DONE} DESC, {_WAITING}",
    Order.PATIENT: "name, waiting_since DESC, id",
    Order.ACCESSION: "accession, id",
    Order.DATE: "waiting_since DESC, id",
    Order.STATUS: f"{_DONE}, progress != 'in progress', progress != 'new', progress, {_WAITING}",
}


@dataclass(frozen=True)
class Query:
    search: str = ""
    order: Order = Order.PRIORITY


@dataclass(frozen=True)
class Matches:
    """Ids of rows, in the order asked for."""

    all: Sequence[int] = ()
    to_read: Sequence[int] = ()


@dataclass(frozen=True)
class Row:
    study: Study
    progress: Progress
    late_image: bool
    """An image arrived after the last signature, so an addendum is due."""
    raises_critical: bool
    """The draft states a critical finding. False does not mean normal."""

    @property
    def to_read(self) -> bool:
        waiting = (Progress.NEW, Progress.DECLINED, Progress.IN_PROGRESS)
        return self.progress in waiting or self.late_image


class Worklist:
    """A row's id is never given to another."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def changes(self) -> int:
        """Grows with every change to a row, by any process."""
        return int(self.database.query("SELECT count FROM worklist_changes")[0][0])

    def find(self, query: Query) -> Matches:
        words = _searchable(query.search).split()[:MOST_SEARCH_WORDS]
        condition = " AND ".join("instr(words, ?)" for _ in words) or "1"
        # A scanned accession number comes before those that merely contain it.
        exact = "accession != ?," if words else ""
        # As one row, so that SQLite does all the work while other threads run.
        (lists,) = self.database.query(
            "SELECT json_group_array(id), json_group_array(id) FILTER (WHERE NOT done)"
            f" FROM (SELECT id, {_DONE} AS done FROM worklist"
            f" WHERE {condition} ORDER BY {exact} {_ORDERS[query.order]})",
            *words,
            *([" ".join(words)] if words else []),
        )
        return Matches(*(json.decode(ids, type=list[int]) for ids in lists))

    def rows(self, ids: Sequence[int]) -> dict[int, Row]:
        found = self.database.query(
            "SELECT id, study, progress, late_image, concern > 1 FROM worklist"
            " JOIN studies ON key = study_key WHERE id IN (SELECT value FROM json_each(?))",
            to_json(ids),
        )
        return {
            id_: Row(json.decode(study, type=Study), Progress(progress), bool(late), bool(raised))
            for id_, study, progress, late, raised in found
        }

    def id_of(self, key: str) -> int | None:
        rows = self.database.query("SELECT id FROM worklist WHERE study_key = ?", key)
        return int(rows[0][0]) if rows else None

    def row_of(self, key: str) -> Row | None:
        id_ = self.id_of(key)
        return None if id_ is None else self.rows([id_]).get(id_)

    def first_of(self, keys: Iterable[str]) -> str | None:
        return self._first(
            f"study_key IN (SELECT value FROM json_each(?)) ORDER BY {_ORDERS[Order.PRIORITY]}",
            to_json(list(keys)),
        )

    def first_in_progress(self) -> str | None:
        return self._first(f"progress = 'in progress' ORDER BY {_ORDERS[Order.PRIORITY]}")

    def next_to_draft(self, but_not: Iterable[str]) -> str | None:
        return self._first(
            f"wants_draft AND {_UNTOUCHED} AND study_key NOT IN (SELECT value FROM json_each(?))"
            " ORDER BY urgency DESC, waiting_since, id",
            to_json(list(but_not)),
        )

    def wants_draft(self, key: str) -> bool:
        return bool(self._first(f"wants_draft AND {_UNTOUCHED} AND study_key = ?", key))

    def outdate_drafts(self, model: str) -> None:
        """Have what another version drafted, and no one has begun, drafted again."""
        with self.database.transaction() as connection:
            connection.execute(
                f"UPDATE worklist SET wants_draft = 1 WHERE {_UNTOUCHED} AND drafted_by != ?",
                (model,),
            )

    def _first(self, condition: str, *parameters: object) -> str | None:
        sql = f"SELECT study_key FROM worklist WHERE {condition} LIMIT 1"
        rows = self.database.query(sql, *parameters)
        return str(rows[0][0]) if rows else None


def enter_study(connection: sqlite3.Connection, study: Study, *, grew: bool) -> None:
    """`grew` says that an image has joined a study which the records knew."""
    patient = study.patient
    since = (
        datetime.combine(study.study_date, study.study_time or time())
        if study.study_date
        else datetime.now()
    )
    fields = (patient.name, patient.id, study.accession, study.description, study.study_date)
    connection.execute(
        "INSERT INTO worklist (study_key, urgency, waiting_since, name, accession, words)"
        " VALUES (?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (study_key) DO UPDATE SET urgency = excluded.urgency",
        (
            *(study.key, int(study.priority), since.isoformat()),
            *(_searchable(patient.name), _searchable(study.accession)),
            _searchable(" ".join(str(field) for field in fields if field)),
        ),
    )
    if grew:
        connection.execute(
            "UPDATE worklist SET wants_draft = 1, late_image = (progress = 'signed')"
            " WHERE study_key = ?",
            (study.key,),
        )


def enter_draft(connection: sqlite3.Connection, key: str, draft: Draft) -> None:
    """Concern is over 1 for a critical finding that is present, and up to 1 for one in doubt."""
    levels = {State.PRESENT: 1.001, State.UNSURE: 0.0}
    raised = [f for f in draft.findings if TAGS[f.tag].critical and f.state in levels]
    concern = max((levels[f.state] + f.probability for f in raised), default=0)
    connection.execute(
        "UPDATE worklist SET concern = ?, drafted_by = ?, wants_draft = 0 WHERE study_key = ?",
        (concern, draft.model, key),
    )


def _searchable(text: str) -> str:
    """Without case, accents or the marks that part a name, so that "muller, j" finds Müller^Jo."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(" " if c in "^=," else c for c in letters if not unicodedata.combining(c))
