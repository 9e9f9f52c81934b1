"""A correction log of 50,000 reports, each with its draft and heatmaps."""

import random
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import count
from pathlib import Path

from benchmarks.timing import Figure, median_seconds
from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.records.corrections.acceptance import acceptance
from radassist.records.corrections.log import CorrectionLog
from radassist.records.store import Records
from radassist.workflow.corrections.deleting import delete_patient, find_patients, finish_deletions
from radassist.workflow.corrections.entry import log_entry
from radassist.workflow.corrections.exporting import export_training
from radassist.workflow.corrections.importing import import_reports
from tests.dicom_files import chest
from tests.reporting.drafts import draft_with
from tests.site_records import signed_report, text_of, write_study

REPORTS = 50_000
DAYS = 500
MOVED = 20
"""Reports imported and exported."""
EDITS = ("", "", " Left pneumothorax.", " Old rib fracture.", " Right basal atelectasis.")


def measure(scratch: Path) -> Iterator[Figure]:
    records = Records()
    fill(records)
    size = f"{REPORTS:,} reports"
    yield Figure(
        f"Log of {size}, without its images", records.database.path.stat().st_size / 1e6, "MB"
    )

    def figure(what: str, work, repeats: int = 5, goal: str = "") -> Figure:
        return Figure(f"{what}, {size}", 1000 * median_seconds(work, repeats), "ms", goal)

    numbers, log, draft, pixels = count(REPORTS), CorrectionLog(records), draft_with(), chest(1)

    def sign() -> None:
        records.add_studies([study := made_up(next(numbers))])
        records.reports.sign(study.key, signed_report(draft=draft))
        log.complete(study.key, {0: pixels})

    yield figure("Open the records", lambda: Records().close())
    yield figure("Sign, log the changes and keep the image", sign)
    yield figure("Show one entry", lambda: log_entry(records, records.by_accession("A77")))
    yield figure("Count for the acceptance page", lambda: acceptance(records))
    (person,) = find_patients(records, "A77")
    with closing(Records()):
        yield figure("Delete a patient, app open", lambda: delete_patient(records, person), 1)
    yield figure("Wipe the free space, app closed", lambda: finish_deletions(records), 1)
    records.close()
    yield from moving(scratch)


def moving(scratch: Path) -> Iterator[Figure]:
    records, table, images = Records(scratch / "site"), scratch / "reports.csv", scratch / "images"
    accessions = [write_study(images, f"A{n}", chest(1)).accession for n in range(MOVED)]
    rows = [f"{one},The lungs are clear. No effusion.,Normal.,A Reader" for one in accessions]
    table.write_text("\n".join(["accession,findings,impression,reader", *rows]))
    for what, work in {
        "Import a report with a 3.6-megapixel image": lambda: import_reports(
            records, table, images
        ),
        "Export a report, de-identified": lambda: export_training(records, scratch / "export"),
    }.items():
        yield Figure(what, 1000 * median_seconds(work, 1) / MOVED, "ms")
    records.close()


def made_up(number: int) -> Study:
    patient = Patient(id=f"P{number}", name=f"Patient^{number}", birth_date=date(1960, 1, 1))
    return Study(f"2.25.{number}", f"A{number}", patient, (ImageHeader(f"gone/{number}"),))


def fill(records: Records) -> None:
    """A few reports go through the log itself. The rest are copies of their rows."""
    draft, chance = draft_with(cardiomegaly="present"), random.Random(0)
    studies = [made_up(number) for number in range(REPORTS)]
    records.add_studies(studies, listed=False)
    keys = [study.key for study in studies]
    for study, edit in zip(studies, EDITS, strict=False):
        records.reports.sign(study.key, signed_report(text_of(draft) + edit, draft))
        CorrectionLog(records).complete(study.key, {0: chest()})
    with records.database.transaction() as connection:
        for number, key in list(enumerate(keys))[len(EDITS) :]:
            when = datetime.now(UTC) - timedelta(DAYS * (1 - number / REPORTS))
            values = {"key": key, "like": chance.choice(keys[: len(EDITS)])}
            values |= {"at": when.isoformat(), "day": when.date().isoformat()}
            for table, columns in COPIED.items():
                copy = f"SELECT :key, {columns} FROM {table} WHERE study_key = :like"
                connection.execute(f"INSERT INTO {table} {copy}", values)
    records.database.query("PRAGMA wal_checkpoint(TRUNCATE)")


COPIED = {
    "signed_reports": "number, kind, reader, :at, imported, model_version, entry",
    "report_changes": "number, :day, model_version, seconds, kept, edited, removed, added, changes",
    "finding_changes": "number, tag, :day, kind",
}
