from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, time

import pytest

from radassist.drafting.draft import Draft, Status
from radassist.imaging.study import ImageHeader, Patient, Priority, Study
from radassist.records.entries import SignedReport, Work
from radassist.records.store import Records
from radassist.records.worklist import Order, Query, Worklist
from radassist.reporting.report import Report
from tests.reporting.drafts import draft_with


def study(accession, name, day, hour, priority=Priority.ROUTINE):
    patient = Patient(id=f"id-{accession.lower()}", name=name)
    when = date(2026, 3, day), time(hour)
    return Study(accession, accession, patient, (ImageHeader("a.dcm"),), *when, priority=priority)


STUDIES = {
    each.accession: each
    for each in (
        study("A1", "Müller^Jo", 2, 9),
        study("A10", "O'Hara^Åsa", 2, 8),
        study("B", "100%_sure", 3, 7, Priority.STAT),
        study("C", "山田^太郎", 1, 12),
    )
}


@pytest.fixture
def records():
    with closing(Records()) as records:
        records.add_studies(STUDIES.values())
        yield records


def found(records, search="", order=Order.PRIORITY):
    worklist = Worklist(records.database)
    ids = worklist.find(Query(search, order)).all
    rows = worklist.rows(ids)
    return " ".join(rows[id_].study.accession for id_ in ids)


def sign(records, accession):
    signed = SignedReport(report=Report("x"), reader="r", signed_at=datetime.now(UTC), draft=None)
    records.reports.sign(STUDIES[accession].key, signed)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (Order.PRIORITY, "B C A10 A1"),
        (Order.PATIENT, "B A1 A10 C"),
        (Order.ACCESSION, "A1 A10 B C"),
        (Order.DATE, "B A1 A10 C"),
    ],
)
def test_orders(records, order, expected):
    assert found(records, order=order) == expected


def test_what_is_signed_goes_last_and_what_is_begun_leads_by_status(records):
    sign(records, "B")
    records.reports.save_work(STUDIES["A1"].key, Work(report=Report("x")))
    records.save_draft(STUDIES["C"].key, Draft(status=Status.DECLINED, model="m", views=()))
    assert found(records) == "C A10 A1 B"
    assert found(records, order=Order.STATUS) == "A1 A10 C B"


def test_likely_critical_findings_sort_only_on_request_and_never_above_priority(records):
    records.save_draft(STUDIES["A1"].key, draft_with(pneumothorax="present"))
    records.save_draft(STUDIES["A10"].key, draft_with(pneumothorax="unsure"))
    records.save_draft(STUDIES["C"].key, draft_with(hernia="present"))
    assert found(records) == "B C A10 A1"
    assert found(records, order=Order.CRITICAL) == "B A1 A10 C"


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("muller, j", "A1"),
        ("ASA o'hara", "A10"),
        ("山田", "C"),
        ("id-c", "C"),
        ("2026-03-02", "A10 A1"),
        (" a1 ", "A1 A10"),
        ("%", "B"),
        ("' OR 1 --", ""),
    ],
)
def test_search(records, search, expected):
    assert found(records, search) == expected


def test_an_image_after_the_signature_makes_the_study_one_to_read_again(records):
    sign(records, "B")
    records.add_studies([replace(STUDIES["B"], images=(ImageHeader("late.dcm"),))])
    row = Worklist(records.database).row_of(STUDIES["B"].key)
    assert (row.progress, row.late_image, row.to_read) == ("signed", True, True)
    assert found(records).startswith("B")


def test_a_prior_stays_out_of_the_list_until_it_is_opened_itself(records):
    prior = study("P", "Müller^Jo", 1, 1)
    records.add_studies([prior], listed=False)
    assert found(records, "muller") == "A1"
    records.add_studies([prior])
    assert found(records, "muller") == "P A1"
