"""What happens to an image once it has arrived."""

import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from pydicom import uid

from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.exchange.formats.captures import key_image_captures
from radassist.exchange.network.inbox import GIGABYTE, Inbox
from radassist.imaging.radiograph import load_radiograph
from radassist.records.entries import Work
from radassist.records.outbox import Outbox
from radassist.records.worklist import Worklist
from radassist.reporting.report import Report
from tests.dicom_files import pattern
from tests.pacs.site import as_bytes, image, listed, sign
from tests.signed_reports import final

LAST_WEEK = datetime.now(UTC) - timedelta(days=7)


@pytest.fixture
def inbox(records):
    return Inbox(records)


def take(inbox, *datasets, **options):
    for dataset in datasets:
        inbox.take(as_bytes(dataset), **options)


def files(records):
    return list((records.folder / "received").iterdir())


def on_disk(records, accession):
    return Path(records.by_accession(accession).images[0].path).exists()


def test_an_image_is_kept_as_it_came_and_privately(inbox, records):
    take(inbox, sent := image(PatientID="../../x"))
    (path,) = files(records)
    assert path.read_bytes() == as_bytes(sent)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert listed(records) == {"A1": 1}


def test_a_damaged_image_is_refused_and_leaves_nothing(inbox, records):
    with pytest.raises(RadAssistError, match="A received image: "):
        inbox.take(as_bytes(image())[:-500])
    assert (files(records), listed(records)) == ([], {})


def test_a_late_image_leaves_the_text_alone_and_flags_a_signed_study(inbox, records):
    take(inbox, image())
    key, work = records.by_accession("A1").key, Work(report=Report("My own words"))
    records.reports.save_work(key, work)
    take(inbox, second := image())
    assert records.reports.work(key) == work

    sign(records)
    second.compress(uid.RLELossless, generate_instance_uid=False)
    take(inbox, second, *key_image_captures(final(records.study(key))))
    assert not Worklist(records.database).row_of(key).late_image
    take(inbox, image())
    assert Worklist(records.database).row_of(key).late_image
    assert listed(records) == {"A1": 3}


def test_other_pixels_under_a_known_uid_join_the_study(inbox, records):
    take(inbox, sent := image())
    sent.PixelData = pattern()[:, ::-1].tobytes()
    take(inbox, sent, sent)
    first, second = map(load_radiograph, records.by_accession("A1").images)
    assert np.array_equal(first.stored, pattern())
    assert np.array_equal(second.stored, pattern()[:, ::-1])


def test_a_resend_repairs_a_damaged_file(inbox, records):
    take(inbox, sent := image())
    files(records)[0].write_bytes(b"")
    take(inbox, sent)
    assert [path.read_bytes() for path in files(records)] == [as_bytes(sent)]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"PatientName": "Other^Olga"}, "Name: Müller^Jürgen → Other^Olga"),
        ({"PatientID": "P2"}, "ID: P1 → P2"),
        ({"PatientBirthDate": "19700103"}, "Born: 1970-01-02 → 1970-01-03"),
        ({"AccessionNumber": "A2"}, "Accession: A1 → A2"),
        ({"StudyInstanceUID": "1.2.3"}, "The same images, in another study"),
    ],
)
def test_a_resend_with_other_details_is_held(inbox, records, capsys, change, says):
    take(inbox, sent := image())
    before = records.worklist()
    sent.update(change)
    take(inbox, sent)
    assert main(["pacs", "held"]) == 0
    held_id, *_, changes = capsys.readouterr().out.strip().split("\t")
    assert (changes, records.worklist()) == (says, before)
    assert main(["pacs", "held", "--discard", held_id]) == 0
    assert (inbox.received.held(), records.worklist(), len(files(records))) == ([], before, 1)


def test_accepting_another_patient_makes_a_study_without_the_first_ones_report(inbox, records):
    take(inbox, sent := image())
    known = sign(records)
    sent.PatientID = "P2"
    take(inbox, sent)
    assert main(["pacs", "held", "--accept", inbox.received.held()[0].id]) == 0
    progress = {row.study.patient.id: row.progress for row in records.worklist()}
    assert progress == {"P1": "signed", "P2": "new"}
    assert records.study(known.key) == known


@pytest.mark.parametrize(("signed", "accession"), [(False, "A2"), (True, "A1")])
def test_a_new_accession_number_is_accepted_only_before_signing(inbox, records, signed, accession):
    take(inbox, sent := image())
    if signed:
        sign(records)
    sent.AccessionNumber = "A2"
    take(inbox, sent)
    assert main(["pacs", "held", "--accept", inbox.received.held()[0].id]) == signed
    assert listed(records) == {accession: 1}


def test_a_prior_is_listed_once_it_is_sent_as_work(inbox, records):
    take(inbox, sent := image(), prior=True)
    assert listed(records) == {}
    take(inbox, sent)
    assert listed(records) == {"A1": 1}


def test_the_cache_evicts_only_finished_work_and_refuses_when_there_is_none(records):
    inbox = Inbox(records, 6.5 * len(as_bytes(image())) / GIGABYTE)
    for name in ("OLDER", "OLD", "UNSENT", "TODAY", "UNSIGNED"):
        take(inbox, image(name, PatientID=name))
    take(inbox, image("PRIOR", PatientID="UNSIGNED"), prior=True)
    for name in ("OLDER", "OLD", "UNSENT"):
        sign(records, name, LAST_WEEK)
    sign(records, "TODAY")
    Outbox(records.database).add(records.by_accession("UNSENT"), [("Main", "sr")])

    take(inbox, image("N1"))
    assert (on_disk(records, "OLDER"), on_disk(records, "OLD")) == (False, True)
    take(inbox, image("N2"))
    with pytest.raises(RadAssistError, match="full of unfinished"):
        take(inbox, image("N3"))
    kept = ("UNSENT", "TODAY", "UNSIGNED", "PRIOR", "N1", "N2")
    assert all(on_disk(records, name) for name in kept)
    assert len(files(records)) == len(kept)
    assert records.reports.signed(records.by_accession("OLD").key)
