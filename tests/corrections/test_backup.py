import shutil
import stat
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from radassist.errors import RadAssistError
from radassist.exchange.network.inbox import Inbox
from radassist.records.audit import audit_trail
from radassist.records.corrections.acceptance import acceptance
from radassist.records.corrections.cases import LoggedCases
from radassist.records.entries import Work
from radassist.records.settings import Settings, load_settings, save_settings
from radassist.records.store import Records
from radassist.reporting.calls import Call, Outcome
from radassist.reporting.report import Report
from radassist.workflow.corrections.backup import back_up
from radassist.workflow.corrections.deleting import delete_patient, find_patients
from radassist.workflow.corrections.restoring import restore
from tests.reporting.drafts import draft_with
from tests.site_records import everything_in, sign, signed_report, statement


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def other(tmp_path):
    with closing(Records(tmp_path / "other")) as records:
        yield records


def learned(records):
    return [
        (replace(case, images=()), [image.path.read_bytes() for image in case.images])
        for case in LoggedCases(records)
    ]


def test_a_new_machine_gets_everything(records, other, study, home, images, backup, command):
    pending = (Call("pneumothorax", Outcome.PENDING),)
    first = sign(records, study("A1"), "Left pneumothorax.", draft_with(), calls=pending)
    records.reports.add_addendum(first.key, statement("Right rib fracture."))
    again = sign(records, study("A2"), "Wrong.")
    records.reports.retract(again.key, statement("Wrong film."))
    records.reports.sign(again.key, signed_report("Right."))
    begun = study("A3")
    records.add_studies([begun])
    records.save_draft(begun.key, draft_with())
    records.reports.save_work(begun.key, Work(report=Report("Half")))
    save_settings(Settings(reader="Zoë", macros={"n": "Normal."}))
    (home / "models/site-1/drafters").mkdir(parents=True)
    (home / "models/site-1/drafters/step.onnx").write_text("weights")
    (home / "models/active.json").write_text('{"versions": ["site-1"]}')
    expected, trail = learned(records), audit_trail(records.database)

    assert "Backed up 2 signed reports and 2 images" in command("backup", backup)[1]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    shutil.rmtree(images)
    assert restore(other, backup).summary == "Restored 3 studies and 2 images."
    assert learned(other) == expected
    assert other.worklist() == records.worklist()
    assert acceptance(other) == acceptance(records)
    assert other.reports.history(first.key) == records.reports.history(first.key)
    assert other.reports.pending_calls() == records.reports.pending_calls() != []
    assert other.reports.work(begun.key).report.text == "Half"
    assert other.draft(begun.key) == draft_with()
    assert load_settings(other.folder) == load_settings(home)
    assert everything_in(other.folder / "models") == everything_in(home / "models")

    assert restore(other, backup).summary == "Restored 0 studies and 0 images."
    assert [one for one in audit_trail(other.database) if one.action != "restored"] == trail


def test_nothing_written_since_is_lost(records, other, study, backup):
    behind, differs, begun, untouched = (sign(records, study(f"A{n}"), "Old.") for n in range(4))
    other.add_studies([behind, begun, untouched])
    other.reports.sign(behind.key, records.reports.signed(behind.key))
    records.reports.add_addendum(behind.key, statement("More."))
    sign(other, differs, "New.")
    other.reports.save_work(begun.key, Work(report=Report("Half")))
    since = sign(other, study("A9"), "Since.")
    save_settings(Settings(reader="Old"))
    save_settings(Settings(reader="New"), other.folder)
    back_up(records, backup)

    result = restore(other, backup)
    assert sorted(conflict.split()[1] for conflict in result.conflicts) == ["A1", "A2"]
    assert other.reports.history(behind.key).addenda[0].text == "More."
    texts = [other.reports.signed(one.key).report.text for one in (differs, untouched, since)]
    assert texts == ["New.", "Old.", "Since."]
    assert (other.reports.signed(begun.key), other.reports.work(begun.key).report.text) == (
        None,
        "Half",
    )
    assert load_settings(other.folder).reader == "New"


def test_a_deleted_patient_stays_deleted_and_a_lost_image_comes_back(
    records, study, home, backup, command
):
    sign(records, study("A1", PatientName="Okafor^Ngozi"), "Zebra.")
    stays = sign(records, study("A2"), "Clear.")
    back_up(records, backup)
    delete_patient(records, *find_patients(records, "A1"))
    shutil.rmtree(home / "kept")
    status, out, _ = command("restore", backup)
    assert (status, out.strip()) == (
        0,
        "Restored 0 studies and 1 image. Left out, because they were deleted since: 1.",
    )
    assert [path.parent.name for path in home.rglob("*.png")] == [stays.key]
    assert b"Okafor" not in everything_in(home)


def test_a_restore_sends_nothing(records, other, study, backup):
    found = study("A1")
    for each in (records, other):
        each.database.query("INSERT INTO routes VALUES ('pacs', 'sr', '2000-01-01')")
        Inbox(each).take(Path(found.images[0].path).read_bytes())
    records.reports.sign(found.key, signed_report("Clear."))
    assert records.database.query("SELECT state FROM outbox") == [("waiting",)]
    back_up(records, backup)
    restore(other, backup)
    assert other.database.query("SELECT state FROM outbox") == [("failed",)]
    assert Path(other.study(found.key).images[0].path).is_relative_to(other.folder)


def newer(path):
    folder = path.with_suffix("")
    shutil.unpack_archive(path, folder)
    with closing(Records(folder)) as copy:
        copy.database.query("PRAGMA user_version = 999")
    shutil.make_archive(str(folder), "zip", folder)


def flipped(path):
    content = bytearray(path.read_bytes())
    content[content.index(b"IDAT") + 8] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (Path.unlink, "does not exist"),
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "cut short"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a RadAssist backup"),
        (flipped, "is damaged"),
        (newer, "from a newer RadAssist"),
    ],
)
def test_a_bad_backup_changes_nothing(records, other, study, backup, damage, cause):
    sign(records, study("A1"), "Clear.")
    back_up(records, backup)
    damage(backup)
    with pytest.raises(RadAssistError, match=cause):
        restore(other, backup)
    assert other.worklist() == []
    assert list(other.folder.glob("cache/*")) == []


def test_a_backup_replaces_only_a_backup_and_only_once_it_is_whole(records, study, home, backup):
    sign(records, study("A1"), "Clear.")
    backup.write_text("Holiday plans")
    for path, cause in ((backup, "not a backup"), (home / "b.zip", "outside")):
        with pytest.raises(RadAssistError, match=cause):
            back_up(records, path)
    backup.unlink()
    back_up(records, backup)
    before = everything_in(backup.parent)

    def stop(stage, done, total):
        if stage.startswith("Packing images"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        back_up(records, backup, progress=stop)
    assert everything_in(backup.parent) == before


def test_studies_of_one_moment_keep_their_order(records, other, study, backup):
    records.add_studies([study(f"A{number}") for number in (5, 2, 7, 1, 4, 3, 6)])
    back_up(records, backup)
    restore(other, backup)
    assert other.worklist() == records.worklist()
