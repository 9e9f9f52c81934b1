"""Deleting one patient from the records and from the disk."""

import shutil
from dataclasses import dataclass

from radassist.errors import RadAssistError
from radassist.exchange.network.inbox import Inbox
from radassist.records.audit import Action, audit_within
from radassist.records.corrections.patients import (
    Person,
    delete_study,
    find_people,
    person_of,
    studies_now,
)
from radassist.records.corrections.pixels import KeptPixels
from radassist.records.private_files import write_private_file
from radassist.records.settings import load_settings
from radassist.records.store import Records
from radassist.workflow.corrections.progress import plural
from radassist.workflow.corrections.scratch import CACHE, holding, sole_maintainer

NOT_REACHED = "Your own image files, backups, exports and sent reports are not touched."
UNERASED = "deletion.unfinished"
"""This file is there from a deletion until the database has been rewritten."""
PUT_OFF = "The database is in use, so its free space will be wiped when RadAssist closes."


@dataclass(frozen=True)
class Deleted:
    keys: list[str]
    erased: bool

    @property
    def summary(self) -> str:
        deleted = f"Deleted {plural(len(self.keys), 'study', 'studies')}. {NOT_REACHED}"
        return deleted if self.erased else f"{deleted} {PUT_OFF}"


def find_patients(records: Records, number: str) -> list[Person]:
    """By patient ID or accession number. More than one may match."""
    if people := find_people(records.database, number):
        return people
    raise RadAssistError(f"No patient has the ID or accession number {number.strip()}.")


def holdings(records: Records, person: Person) -> str:
    """Who they are, and what would go."""
    keys, reports = [study.key for study in person.studies], records.reports
    unsent = "SELECT 1 FROM outbox WHERE study_key = ? AND state IN ('waiting', 'failed')"
    counts = {
        "signed": sum(bool(reports.history(key)) for key in keys),
        "with unsigned text": sum(
            bool(reports.work(k) or reports.unsigned_addendum(k)) for k in keys
        ),
        "not yet sent": sum(bool(records.database.query(unsent, key)) for key in keys),
        "with a call pending": len({c.study_key for c in reports.pending_calls()} & set(keys)),
    }
    details = [f"{count} {what}" for what, count in counts.items() if count]
    studies = plural(len(keys), "study", "studies")
    return f"{person.description}: {', '.join([studies, *details])}"


def delete_patient(records: Records, person: Person) -> Deleted:
    """Files go before the rows that name them, so that a deletion cut short can be repeated."""
    reader, pixels = load_settings(records.folder).reader_name, KeptPixels(records)
    tuning = holding(records.folder / "finetune.lock", "The model is being tuned on these records.")
    with sole_maintainer(records), tuning:
        keys = [study.key for study in studies_now(records.database, person)]
        try:
            _remove_received(records, person, keys)
            if (records.folder / CACHE).exists():
                shutil.rmtree(records.folder / CACHE)
            # Files that no row names go too: they may be this patient's.
            pixels.discard_strays()
            write_private_file(records.folder / UNERASED, b"")
            with records.database.transaction() as connection:
                for key in keys:
                    pixels.discard(key)
                    audit_within(connection, Action.DELETED, key, reader)
                    delete_study(connection, key)
            Inbox(records).sweep()
        except OSError as error:
            raise RadAssistError(f"Could not delete {error.filename}: {error.strerror}.") from error
        return Deleted(keys, _erase_traces(records))


def finish_deletions(records: Records) -> bool:
    """Those that were cut short, or put off for a reader's sake. False if they must wait longer."""
    if not (records.folder / UNERASED).exists():
        return True
    with sole_maintainer(records):
        return _erase_traces(records)


def _erase_traces(records: Records) -> bool:
    """SQLite zeroes a deleted row, but not the copies that it left behind as pages were split."""
    try:
        erased = records.database.erase_free_space()
    except RadAssistError as error:
        raise RadAssistError(
            f"The patient is deleted, but traces may remain in the file. {error}"
            " Then run: radassist delete-patient --finish"
        ) from error
    if erased:
        (records.folder / UNERASED).unlink()
    return erased


def _remove_received(records: Records, person: Person, keys: list[str]) -> None:
    """Their images may also be held for review, under another patient's study."""
    inbox = Inbox(records)
    for held in inbox.received.held():
        if held.known.key in keys or person_of(held.arrived) == person_of(person.studies[0]):
            inbox.received.release(held)
    for key in keys:
        inbox.received.evict(key)
    inbox.sweep()
