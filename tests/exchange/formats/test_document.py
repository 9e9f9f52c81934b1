from dataclasses import replace
from datetime import timedelta

import pytest

from radassist.errors import RadAssistError
from radassist.exchange.document import ReportStatus, document_of
from radassist.exchange.formats import Format, encode
from radassist.records.store import Records
from radassist.reporting.calls import Call, Outcome
from tests import signed_reports as reports
from tests.signed_reports import ADDENDUM, MODEL, RETRACTION, SIGNED_AT, TEXT


def test_each_signature_keeps_its_identity_after_later_ones(study):
    records, key = Records(), study.key
    records.add_studies([study])
    with pytest.raises(RadAssistError, match="no signed report"):
        document_of(records, key)
    then = []
    for sign, entry in [
        (records.reports.sign, reports.signed()),
        (records.reports.add_addendum, ADDENDUM),
        (records.reports.retract, RETRACTION),
        (records.reports.sign, reports.signed(signed_at=SIGNED_AT + timedelta(days=1))),
    ]:
        sign(key, entry)
        then.append(document_of(records, key))

    assert [d.status for d in then] == [*ReportStatus, ReportStatus.FINAL]
    assert [d.number for d in then] == [1, 2, 3, 4]
    assert [document_of(records, key, n) for n in (1, 2, 3, 4)] == then
    assert list(then[2].versions) == then[:3]
    assert len({d.uid("x") for d in then}) == len({d.message_id for d in then}) == 4
    assert then[0].report_id == then[2].report_id != then[3].report_id
    records.close()


def test_the_recipe_for_identifiers_never_changes(study):
    document = reports.final(study, "FINDINGS: Clear.")
    assert document.message_id == "d9241e267fa8d6953c0c"
    assert document.uid("SR instance") == "2.25.326225147954707899272296368653172351266"


@pytest.mark.parametrize("format", [Format.TEXT, Format.SR, Format.HL7, Format.FHIR])
def test_one_signature_gives_the_same_bytes(study, format):
    assert encode(reports.amended(study), format) == encode(reports.amended(study), format)


def test_text_holds_the_readers_words_and_says_whose_they_are(document):
    text = encode(document, Format.TEXT).decode()
    assert TEXT in text
    assert f"Status: {document.status.capitalize()}\n" in text
    assert document.study.accession in text
    assert document.study.patient.id in text
    for signature in document.signatures:
        assert signature.text in text
        assert f"Signed by {signature.reader}," in text


def test_a_model_is_named_only_where_it_wrote(case, study):
    assert MODEL in encode(case("final"), Format.TEXT).decode()
    by_hand = reports.final(study, written=())
    for document in (case("imported"), by_hand):
        for format in (Format.TEXT, Format.SR, Format.HL7, Format.FHIR):
            assert b"model" not in encode(document, format)


def test_the_time_of_an_import_is_not_given_as_that_of_the_signature(case):
    assert "in another system; imported 1" in encode(case("imported"), Format.TEXT).decode()


def test_a_retraction_comes_before_the_text_that_it_withdraws(case):
    text = encode(case("retracted"), Format.TEXT).decode()
    assert text.startswith("Entered in error")
    assert text.index(RETRACTION.text) < text.index("RETRACTED TEXT:") < text.index(TEXT)


@pytest.mark.parametrize("format", [Format.TEXT, Format.SR, Format.HL7, Format.FHIR])
def test_who_was_told_goes_with_the_report(study, format):
    told = Call("pneumothorax", Outcome.TOLD, "Dr Ward", SIGNED_AT)
    assert told.sentence.encode() in encode(reports.final(study, calls=(told,)), format)


def test_a_name_is_given_in_each_of_its_scripts(case):
    document = case("scripts")
    assert "Patient: Wang, Xiao / 王, 小\n" in encode(document, Format.TEXT).decode()
    forged = replace(document.study, description="Chest\nStatus: Final")
    assert encode(reports.retracted(forged), Format.TEXT).count(b"\nStatus:") == 1
