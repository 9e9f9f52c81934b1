import sqlite3
import stat
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from radassist.errors import RadAssistError
from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.language.tags import State
from radassist.records.database import Database
from radassist.records.entries import Progress, SignedReport, Work
from radassist.records.private_files import write_private_file
from radassist.records.schema import MIGRATIONS
from radassist.records.store import Records
from radassist.reporting.report import Report
from tests.reporting.drafts import draft_with

FRONTAL = ImageHeader("a.dcm", fingerprint="a")
STUDY = Study("1.2", "A1", Patient(id="7", name="O'Hara^Åsa"), (FRONTAL,))
DRAFT = draft_with(cardiomegaly="present")
WORK = Work(
    report=Report("FINDINGS: ≥ 3 cm'; -- 肺"),
    written=DRAFT.sentences,
    answers={"pneumothorax": State.ABSENT},
    seconds=12.5,
)
SIGNED = SignedReport(**vars(WORK), reader="reader", signed_at=datetime.now(UTC), draft=DRAFT)


@pytest.fixture
def records():
    with closing(Records()) as records:
        records.add_studies([STUDY])
        yield records


def test_a_study_goes_from_new_to_signed(records):
    assert records.listed(STUDY.key).progress is Progress.NEW
    records.reports.save_work(STUDY.key, WORK)
    assert records.listed(STUDY.key).progress is Progress.IN_PROGRESS
    assert records.reports.work(STUDY.key) == WORK
    records.reports.sign(STUDY.key, SIGNED)
    records.save_draft(STUDY.key, draft_with())
    with closing(Records()) as reopened:
        assert [listed.progress for listed in reopened.worklist()] == [Progress.SIGNED]
        assert reopened.reports.signed(STUDY.key) == SIGNED
        assert reopened.reports.work(STUDY.key) is None


def test_a_signed_report_cannot_change(records, home):
    records.reports.sign(STUDY.key, SIGNED)
    with pytest.raises(RadAssistError):
        records.reports.sign(STUDY.key, replace(SIGNED, reader="another"))
    with pytest.raises(RadAssistError, match="already signed"):
        records.reports.save_work(STUDY.key, WORK)
    with closing(sqlite3.connect(home / "records.sqlite3")) as connection:
        for sql in ("UPDATE signed_reports SET entry = ''", "DELETE FROM signed_reports"):
            with pytest.raises(sqlite3.IntegrityError, match="a signed report cannot"):
                connection.execute(sql)
    assert records.reports.signed(STUDY.key) == SIGNED


def test_images_keep_their_index_when_files_move_or_arrive(records):
    moved, lateral = replace(FRONTAL, path="new/a.dcm"), ImageHeader("b.dcm", fingerprint="b")
    records.add_studies([replace(STUDY, images=(lateral, moved))])
    assert records.listed(STUDY.key).study.images == (moved, lateral)


@pytest.mark.parametrize(
    ("both", "then", "is_prior"),
    [
        ({"issuer": "H"}, {"name": "Maiden^Åsa"}, True),
        ({"issuer": "H"}, {"issuer": "K"}, False),
        ({"issuer": "H"}, {"issuer": ""}, False),
        ({"issuer": "H"}, {"id": "8"}, False),
        ({"issuer": "H"}, {"birth_date": date(1960, 1, 3)}, False),
        ({"issuer": "H", "birth_date": None}, {}, False),
        ({"issuer": "H", "id": ""}, {}, False),
        ({}, {"name": "O'HARA^ÅSA^^"}, True),
        ({}, {"name": "O'Hara^Eva"}, False),
        ({"name": "^"}, {}, False),
    ],
)
def test_a_prior_is_surely_the_same_patient(records, both, then, is_prior):
    patient = replace(STUDY.patient, **{"birth_date": date(1960, 1, 2)} | both)
    today = replace(STUDY, uid="1.3", patient=patient, study_date=date(2026, 3, 2))
    old = replace(STUDY, uid="1.4", patient=replace(patient, **then), study_date=date(2025, 1, 1))
    records.add_studies([today, old])
    assert records.earlier_studies(today) == ([old] if is_prior else [])
    assert records.earlier_studies(old) == []


def test_only_the_owner_can_read_the_records(records, home):
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()}
    assert "records.sqlite3-wal" in modes
    assert set(modes.values()) == {0o600}
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_a_private_file_is_in_private_folders(home):
    write_private_file(home / "kept" / "7c" / "image", b"pixels")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (home, *sorted(home.rglob("*")))]
    assert modes == [0o700, 0o700, 0o700, 0o600]


def test_migrations_apply_once_and_whole(records, home):
    path, add = home / "records.sqlite3", "ALTER TABLE studies ADD COLUMN note TEXT"
    with pytest.raises(RadAssistError):
        Database(path, [*MIGRATIONS, [add, "not SQL"]])
    for _ in range(2):
        with closing(Database(path, [*MIGRATIONS, [add]])) as upgraded:
            assert upgraded.query("SELECT accession, note FROM studies") == [("A1", None)]
    with pytest.raises(RadAssistError, match="newer RadAssist"):
        Records()


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    path = tmp_path / "records.sqlite3"
    path.write_text("not a database " * 20)
    with pytest.raises(RadAssistError, match=r"records\.sqlite3: file is not a database"):
        Records(tmp_path)
    assert path.read_text() == "not a database " * 20
