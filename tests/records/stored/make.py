"""Stores a copy of the records at the current version of the schema, with made-up patients.

    python -m tests.records.stored.make

Run it when you add a migration. The copy of a version that has been released never changes.
"""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from radassist.records.corrections.cases import LoggedCases
from radassist.records.entries import DrawnBox, Work
from radassist.records.schema import MIGRATIONS
from radassist.records.settings import Settings, save_settings
from radassist.records.store import Records
from radassist.reporting.calls import Call, Outcome
from radassist.reporting.report import Report
from radassist.workflow.corrections.backup import back_up
from radassist.workflow.corrections.deleting import delete_patient, find_patients
from radassist.workflow.corrections.importing import import_reports
from tests.reporting.drafts import draft_with
from tests.site_records import READER, sign, statement, text_of, write_study


def fill(records, images):
    save_settings(Settings(reader=READER, macros={"n": "Normal."}), records.folder)
    names = ("CORRECTED", "RETRACTED", "BEGUN", "IMPORTED", "DELETED")
    corrected, retracted, begun, *_ = studies = [write_study(images, name) for name in names]
    draft = draft_with()
    boxes = {"pneumothorax": DrawnBox(0, (0.5, 0.1, 0.25, 0.25))}
    calls = (Call("pneumothorax", Outcome.PENDING),)
    sign(
        records, corrected, f"{text_of(draft)} Left pneumothorax.", draft, boxes=boxes, calls=calls
    )
    records.reports.add_addendum(corrected.key, statement("Right rib fracture."))
    sign(records, retracted, draft=draft)
    records.reports.retract(retracted.key, statement("Wrong patient."))
    records.add_studies([begun])
    records.save_draft(begun.key, draft)
    records.reports.save_work(begun.key, Work(report=Report("Half a sentence")))
    table = images.with_suffix(".csv")
    table.write_text(
        "accession,findings,impression,reader\nIMPORTED,Cardiomegaly.,,\nDELETED,Clear.,,"
    )
    import_reports(records, table, images)
    # The source files go, and the copy names no folder of this machine.
    records.add_studies(
        (replace(s, images=(replace(s.images[0], path=f"gone/{s.accession}"),)) for s in studies),
        listed=False,
    )
    shutil.rmtree(images)
    delete_patient(records, *find_patients(records, "DELETED"))
    assert len(list(LoggedCases(records))) == 2


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, closing(Records(Path(scratch, "home"))) as made:
        fill(made, Path(scratch, "images"))
        print(back_up(made, Path(__file__).with_name(f"version-{len(MIGRATIONS)}.zip")).path)
