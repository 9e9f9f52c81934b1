"""What the commands of `corrections` do."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

import msgspec

from radassist.cli.terminal import complain, one_line
from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.records.audit import audit_trail
from radassist.records.corrections.acceptance import Acceptance, Tally, acceptance
from radassist.records.store import Records
from radassist.workflow.corrections.backup import back_up
from radassist.workflow.corrections.deleting import (
    delete_patient,
    find_patients,
    finish_deletions,
    holdings,
)
from radassist.workflow.corrections.entry import duration, log_entry
from radassist.workflow.corrections.exporting import Contents, export_training
from radassist.workflow.corrections.importing import import_reports
from radassist.workflow.corrections.restoring import restore

PROGRESS_WIDTH = 60


def run_import_reports(records: Records, arguments: Namespace) -> int:
    result = import_reports(
        records, arguments.table, arguments.images, encoding=arguments.encoding, progress=_show
    )
    _finish(result.summary, [*result.unreadable, *result.refused])
    return int(bool(result.refused))


def run_export_training(records: Records, arguments: Namespace) -> int:
    contents = Contents.SYNTHETIC if arguments.synthetic else Contents.DEIDENTIFIED
    contents = Contents.IDENTIFIED if arguments.identified else contents
    _finish(export_training(records, arguments.folder, contents=contents, progress=_show).summary)
    return 0


def run_backup(records: Records, arguments: Namespace) -> int:
    _finish(back_up(records, arguments.file, progress=_show).summary)
    return 0


def run_restore(records: Records, arguments: Namespace) -> int:
    result = restore(records, arguments.file, progress=_show)
    _finish(result.summary, result.conflicts)
    return int(bool(result.conflicts))


def run_delete_patient(records: Records, arguments: Namespace) -> int:
    if arguments.finish:
        if not finish_deletions(records):
            raise RadAssistError("The records are in use. Close RadAssist, and try again.")
        print("No trace of a deleted patient is left in the records.")
        return 0
    people = find_patients(records, arguments.number)
    for number, person in enumerate(people, start=1):
        print(f"{number}. {one_line(holdings(records, person))}", flush=True)
    match = 1 if len(people) == 1 and arguments.match is None else arguments.match
    if match not in range(1, len(people) + 1):
        raise RadAssistError("Nothing was deleted. Choose one of those listed with --match N.")
    if not arguments.yes and not _confirmed(f"Delete patient {match} for good?"):
        raise RadAssistError("Nothing was deleted. Type 'delete' when asked, or pass --yes.")
    print(delete_patient(records, people[match - 1]).summary)
    return 0


def run_log(records: Records, arguments: Namespace) -> int:
    shown: object
    if arguments.accession is None:
        shown = found = acceptance(records, arguments.since)
        lines = _acceptance_lines(found)
    else:
        shown = entry = log_entry(records, records.by_accession(arguments.accession))
        lines = entry.lines()
    text = msgspec.json.encode(shown).decode() if arguments.json else None
    print(text or "\n".join(map(one_line, lines)))
    return 0


def run_audit(records: Records, arguments: Namespace) -> int:
    accessions = dict(records.database.query("SELECT key, accession FROM studies"))
    for one in audit_trail(records.database):
        when = one.at.astimezone().isoformat(timespec="seconds")
        fields = when, one.trail, accessions.get(one.study_key) or "-", one.reader, one.action
        print(*map(one_line, fields), sep="\t")
    return 0


def _acceptance_lines(found: Acceptance) -> Iterator[str]:
    if not found.periods:
        yield "No report that began as a draft has been signed in this time."
        return
    tables: dict[str, dict[str, Tally]] = {
        found.step.title(): {str(start): tally for start, tally in found.periods.items()},
        "Model": found.models,
    }
    width = max(len(name) for rows in tables.values() for name in rows)
    for heading, rows in tables.items():
        yield f"{heading:<{width}}  Reports  Sentences kept  Signed unchanged   Mean time"
        for name, tally in rows.items():
            yield (
                f"{name:<{width}}  {tally.reports:>7,}  {tally.kept_share:>14.0%}"
                f"  {tally.unchanged_share:>16.0%}  {duration(tally.mean_seconds):>10}"
            )
        yield ""
    yield "Findings most often corrected" if found.corrected else "No finding was corrected."
    for tag, counts in found.corrected.items():
        yield f"{TAGS[tag].label}: " + ", ".join(f"{n:,} {kind}" for kind, n in counts.items())


def _confirmed(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    print(f"{question} Type 'delete': ", end="", flush=True)
    return sys.stdin.readline().strip() == "delete"


def _show(stage: str, done: int, total: int) -> None:
    _overwrite(f"{stage}: {done:,} of {total:,}" if total else stage)


def _overwrite(line: str) -> None:
    if sys.stderr.isatty():
        print(line.ljust(PROGRESS_WIDTH), end="\r", file=sys.stderr)


def _finish(summary: str, problems: Sequence[str] = ()) -> None:
    _overwrite("")
    for problem in problems:
        complain(problem)
    print(summary)
