"""Loading a site's archive of signed reports."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.exchange.archive.matching import Matcher
from radassist.exchange.archive.table import Row, read_rows
from radassist.imaging.listing import find_studies
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Study
from radassist.language.sentences import sentence_spans
from radassist.records.corrections.log import CorrectionLog, Shown
from radassist.records.corrections.patients import was_deleted
from radassist.records.entries import SignedReport
from radassist.records.reports import AlreadyBegun
from radassist.records.store import Records
from radassist.reporting.report import INTERPRETATION, Heading, Report
from radassist.workflow.corrections.progress import Progress, counted, plural, quietly

UNKNOWN_READER = "Unknown reader"


@dataclass
class Imported:
    new: int = 0
    already: int = 0
    refused: list[str] = field(default_factory=list)
    """Each names a row and the cause."""
    unreadable: list[str] = field(default_factory=list)
    """Each names a file and the cause."""

    def refuse(self, row: Row, cause: RadAssistError) -> None:
        self.refused.append(f"Row {row.number} ({row.accession[:64] or 'blank'}): {cause}.")

    @property
    def summary(self) -> str:
        return (
            f"Imported {plural(self.new, 'report')}; {self.already:,} already there;"
            f" {plural(len(self.refused), 'row')} not imported."
        )


def import_reports(
    records: Records,
    table: Path,
    images: Path,
    *,
    encoding: str = "utf-8-sig",
    progress: Progress = quietly,
) -> Imported:
    """Each row is stored as it is reached, so a run that was stopped can simply be repeated."""
    rows = read_rows(table, encoding)
    if not images.exists():
        raise RadAssistError(f"{images}: there is no such folder.")
    listing = find_studies([images], partial(progress, "Reading headers"))
    matcher = Matcher(rows, listing.studies)
    result = Imported(unreadable=[str(problem) for problem in listing.problems])
    for row in counted(rows, "Importing reports", progress):
        try:
            study = matcher.study_of(row)
            known = _is_known(records, study, row)
            shown = {} if known else _read_images(study)
        except RadAssistError as error:
            result.refuse(row, error)
            continue
        # Also when it is known: its files may have moved, or gained a view.
        records.add_studies([study], listed=False)
        try:
            if not known:
                records.reports.sign(study.key, _signed(row))
        except AlreadyBegun as error:
            result.refuse(row, error)
            continue
        result.already += known
        result.new += not known
        # The records may hold the study's images in another order than the folder does.
        stored = records.study(study.key)
        shown = shown if stored and stored.images == study.images else {}
        result.unreadable += CorrectionLog(records).complete(study.key, shown)
    result.unreadable = list(dict.fromkeys(result.unreadable))
    return result


def _signed(row: Row) -> SignedReport:
    return SignedReport(
        report=Report(
            f"{_section(Heading.FINDINGS, row.findings)}\n\n"
            f"{_section(Heading.IMPRESSION, row.impression)}"
        ),
        reader=" ".join(row.reader.split()) or UNKNOWN_READER,
        signed_at=datetime.now(UTC),
        draft=None,
        imported=True,
    )


def _section(heading: Heading, cell: str) -> str:
    """In a cell that opens with "Comparison: None.", what follows is not about the comparison."""
    title = f"{heading.upper()}:\n"
    report = Report(title + cell)
    *_, last = report.bodies()
    sentences = sentence_spans(report.text[last.start :])
    if any(map(report.section, INTERPRETATION)) or len(sentences) < 2:
        return report.text
    cut = last.start - len(title) + sentences[0][1]
    return f"{cell[:cut]}\n{title}{cell[cut:].lstrip()}"


def _is_known(records: Records, study: Study, row: Row) -> bool:
    """Raises where the records hold something else, which an import never replaces."""
    if was_deleted(records.database, study.key):
        raise RadAssistError("its patient was deleted from the records")
    sql = "SELECT 1 FROM studies WHERE accession = ? AND key != ?"
    if records.database.query(sql, study.accession, study.key):
        raise RadAssistError("another study in the records has this accession number")
    if history := records.reports.history(study.key):
        if history.report.report.text.split() == _signed(row).report.text.split():
            return True
        raise RadAssistError("the study already has a different signed report, which stays")
    return False


def _read_images(study: Study) -> Shown:
    shown, problems = {}, []
    for image, header in enumerate(study.images):
        try:
            shown[image] = load_radiograph(header).display()
        except RadAssistError as error:
            problems.append(str(error))
    if not shown:
        raise RadAssistError(f"none of its images can be read ({problems[0]})")
    return shown
