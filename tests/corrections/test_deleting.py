import shutil
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from radassist.errors import RadAssistError
from radassist.exchange.network.inbox import Inbox
from radassist.records.audit import audit_trail
from radassist.records.corrections.cases import LoggedCases
from radassist.records.database import Database
from radassist.records.entries import Work
from radassist.records.store import Records
from radassist.reporting.report import Report
from radassist.workflow.corrections.deleting import UNERASED, delete_patient, find_patients
from radassist.workflow.corrections.importing import import_reports
from tests.dicom_files import pattern
from tests.reporting.drafts import draft_with
from tests.site_records import everything_in, sign, statement

GONE = {"PatientName": "Okafor^Ngozi", "PatientID": "MRN448812", "PatientBirthDate": "19610314"}


def receive(records, study):
    Inbox(records).take(Path(study.images[0].path).read_bytes())
    return records.study(study.key)


def test_nothing_of_the_patient_is_left_on_disk(records, study, home, images, command):
    stays = sign(records, receive(records, study("STAYS", pattern(30, 30))), "Clear lungs.")
    signed = sign(records, receive(records, study("ACC901", **GONE)), "Zebra sign.", draft_with())
    records.reports.add_addendum(signed.key, statement("Giraffe sign."))
    begun = study("ACC902", **GONE | {"PatientName": "Ezeudu^Ngozi"})
    records.add_studies([begun], listed=False)
    for words in ("Okapi", "Okapi sign"):
        records.reports.save_work(begun.key, Work(report=Report(words * 2000)))
    receive(records, study("STAYS", pattern(31, 31), StudyInstanceUID=stays.uid, **GONE))
    assert len(Inbox(records).received.held()) == 1
    (home / "cache/finetune").mkdir(parents=True)
    (home / "cache/finetune/tokens.npy").write_text("Tapir")
    kept = next(c for c in LoggedCases(records) if "Zebra" in c.sentences[0].text).images[0].path
    words = "Okafor Ezeudu Ngozi MRN448812 1961-03-14 ACC901 ACC902 Zebra Giraffe Okapi Tapir"
    traces = [word.encode() for word in (*words.split(), signed.uid, signed.key, begun.key)]
    traces.append(kept.read_bytes())
    before = everything_in(home)
    assert all(trace in before for trace in traces)

    status, out, _ = command("delete-patient", "ACC901", "--yes")
    assert status == 0
    assert "2 studies, 1 signed, 1 with unsigned text" in out
    after = everything_in(home)
    assert [trace for trace in traces if trace in after] == []
    assert Path(records.study(stays.key).images[0].path).exists()
    assert [case.sentences[0].text for case in LoggedCases(records)] == ["Clear lungs."]
    assert len(list(images.iterdir())) == 4

    deleted = [one for one in audit_trail(records.database) if one.action == "deleted"]
    assert [one.study_key for one in deleted] == [None, None]
    trail = [line.split("\t") for line in command("audit")[1].splitlines()]
    assert [line[4] for line in trail if line[1] == deleted[0].trail] == [
        *("signed", "addendum", "deleted")
    ]


def test_two_people_with_one_id_are_never_deleted_together(records, study, command):
    first = sign(records, study("A1", **GONE), "One.")
    second = sign(records, study("A2", **GONE | {"PatientBirthDate": "19800101"}), "Two.")
    status, out, err = command("delete-patient", "MRN448812", "--yes")
    assert (status, len(out.splitlines())) == (1, 2)
    assert "--match" in err
    assert command("delete-patient", "MRN448812", "--match", "2", "--yes")[0] == 0
    assert (records.study(first.key), records.study(second.key)) == (first, None)


def test_studies_with_no_id_and_no_name_are_not_one_patient(records, study):
    nameless = [study(name, PatientID="", PatientName="") for name in ("A1", "A2")]
    records.add_studies(nameless)
    (person,) = find_patients(records, "A2")
    assert delete_patient(records, person).keys == [nameless[1].key]
    with pytest.raises(RadAssistError, match="No patient"):
        find_patients(records, " ")


def test_nothing_goes_unconfirmed_or_while_the_model_is_tuned(records, study, home, command):
    signed = sign(records, study("A1"), "One.")
    assert "Nothing was deleted" in command("delete-patient", "A1")[2]
    with FileLock(home / "finetune.lock"):
        assert "being tuned" in command("delete-patient", "A1", "--yes")[2]
    assert records.reports.signed(signed.key)


def test_a_deletion_that_fails_can_be_repeated(records, study, home, monkeypatch):
    sign(records, study("A1"), "One.")

    def refuse(path):
        raise PermissionError(13, "Permission denied", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", refuse)
        with pytest.raises(RadAssistError, match="Permission denied"):
            delete_patient(records, *find_patients(records, "A1"))
    delete_patient(records, *find_patients(records, "A1"))
    assert list(home.rglob("*.png")) == []


def test_a_deletion_cut_short_at_its_last_step_can_be_finished(
    records, study, home, command, monkeypatch
):
    sign(records, study("A1", **GONE), "One.")

    def full(database):
        raise RadAssistError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(Database, "erase_free_space", full)
        assert "--finish" in command("delete-patient", "A1", "--yes")[2]
    assert b"Okafor" in everything_in(home)
    assert command("delete-patient", "--finish")[0] == 0
    assert b"Okafor" not in everything_in(home)


def test_repeating_an_import_does_not_bring_a_patient_back(records, study, images, tmp_path):
    study("A1")
    table = tmp_path / "reports.csv"
    table.write_text("accession,findings,impression,reader\nA1,Clear.,,\n")
    import_reports(records, table, images)
    delete_patient(records, *find_patients(records, "A1"))
    assert import_reports(records, table, images).refused == [
        "Row 2 (A1): its patient was deleted from the records."
    ]


def test_a_large_file_is_not_rewritten_until_the_app_closes(study, home, command, monkeypatch):
    monkeypatch.setattr("radassist.records.database.QUICKLY_REWRITTEN_BYTES", 0)

    def free_pages():
        with closing(Records()) as records:
            return records.database.query("PRAGMA freelist_count")[0][0]

    with closing(Records()) as app:
        sign(app, study("A1", **GONE), "Zebra sign. " * 2000)
        app.add_studies([other := study("A2")])
        assert "when RadAssist closes" in command("delete-patient", "A1", "--yes")[1]
        assert b"Zebra" not in everything_in(home)
        app.reports.save_work(other.key, Work(report=Report("Still typing")))
        assert "in use" in command("delete-patient", "--finish")[2]
        assert free_pages() > 0

    monkeypatch.setattr("radassist.ui.launch.launch", lambda *_: 0)
    assert command("open")[0] == 0
    assert (free_pages(), (home / UNERASED).exists()) == (0, False)
    with closing(Records()) as app:
        assert app.reports.work(other.key).report.text == "Still typing"
