import json
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from radassist.exchange.document import ReportDocument
from radassist.exchange.formats import Format, encode
from radassist.records.entries import History
from radassist.reporting.calls import Call, Outcome
from radassist.workflow.signing import CALL_ADDENDUM
from tests import signed_reports as reports
from tests.signed_reports import ADDENDUM, IMPRESSION, READER

EFFUSION, PNEUMOTHORAX, FRACTURE = "60046008", "36118008", "125605004"
LEFT, RIGHT = "7771000", "24028007"


def resource(document):
    return json.loads(encode(document, Format.FHIR))


def walk(value):
    yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from walk(child)


def coded(document):
    """Each finding's code, or its text where it has none, with the code of its side."""
    report, found = resource(document), {}
    observations = report["contained"][1:]
    assert report.get("conclusionCode", []) == [o["valueCodeableConcept"] for o in observations]
    for observation in observations:
        value = observation["valueCodeableConcept"]
        name = value["coding"][0]["code"] if "coding" in value else value["text"]
        sides = [c["valueCodeableConcept"] for c in observation.get("component", [])]
        found[name] = sides[0]["coding"][0]["code"] if sides else None
    return found


def test_it_keeps_the_rules_of_r4_and_the_readers_text(document):
    report, text = resource(document), encode(document, Format.TEXT).decode()
    assert report["status"] == document.status.replace(" ", "-")
    assert not [value for value in walk(report) if value in (None, "", [], {})]
    references = {v["reference"] for v in walk(report) if isinstance(v, dict) and "reference" in v}
    assert references == {f"#{contained['id']}" for contained in report["contained"]}
    assert all(
        re.fullmatch(r"[A-Za-z0-9.-]{1,64}", r["id"]) for r in [report, *report["contained"]]
    )
    assert b64decode(report["presentedForm"][0]["data"]).decode() == text
    assert "".join(ElementTree.fromstring(report["text"]["div"]).itertext()) == text


def test_it_names_the_patient_the_study_and_the_readers(case):
    report = resource(case("amended"))
    patient = report["contained"][0]
    assert patient["name"] == [{"family": "Müller", "given": ["Jürgen"], "prefix": ["Prof"]}]
    assert (patient["birthDate"], patient["gender"]) == ("1970-01-02", "male")
    assert patient["identifier"][0]["value"] == "P1"
    assert report["identifier"][1]["value"] == "A1"
    assert report["imagingStudy"][0]["identifier"]["value"] == "urn:oid:2.25.1001"
    assert report["issued"] == "2026-03-14T13:30:05+00:00"
    assert [r["display"] for r in report["resultsInterpreter"]] == [READER, ADDENDUM.reader]
    assert report["conclusion"].startswith(IMPRESSION)
    assert ADDENDUM.text in report["conclusion"]


def test_a_retraction_replaces_the_report_and_concludes_nothing(case):
    retracted = case("retracted")
    report = resource(retracted)
    assert report["id"] == resource(retracted.versions[0])["id"]
    assert coded(retracted) == {}
    assert IMPRESSION not in report["conclusion"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Right pneumothorax. No pleural effusion.", {PNEUMOTHORAX: RIGHT}),
        ("The lungs are clear.", {}),
        ("Possible left pleural effusion.", {}),
        ("Is there a pneumothorax?", {}),
        ("The left pneumothorax has resolved.", {}),
        ("INDICATION: Rib fracture.\nFINDINGS: Normal heart.", {}),
        ("Pulmonary edema.", {"19242006": None}),
        ("Pulmonary vascular congestion.", {"Vascular congestion or edema": None}),
        ("Vascular congestion without edema.", {"Vascular congestion or edema": None}),
        ("Left upper lobe nodule.", {"27925004": LEFT}),
        ("Right lung mass.", {"4147007": RIGHT}),
        ("A nodule or mass is seen.", {"Nodule or mass": None}),
        ("Scoliosis.", {"Spinal curvature": None}),
        ("Heart size is borderline.", {}),
    ],
)
def test_codes_follow_the_readers_words_not_the_models_left_effusion(study, text, expected):
    assert coded(reports.final(study, text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There is also a right rib fracture.", {EFFUSION: LEFT, FRACTURE: RIGHT}),
        ("Small right pneumothorax.", {EFFUSION: LEFT, PNEUMOTHORAX: RIGHT}),
        ("On review there is no effusion.", {}),
        ("The effusion is on the right.", {EFFUSION: None}),
        ("That was the breast shadow.", {}),
    ],
)
def test_an_addendum_never_leaves_a_wrong_code_standing(study, text, expected):
    history = History(report=reports.signed(), addenda=(replace(ADDENDUM, text=text),))
    assert coded(ReportDocument(study, history)) == expected


def test_settling_a_call_keeps_the_findings(study):
    pending = Call("pneumothorax", Outcome.PENDING)
    report = reports.signed("Right pneumothorax.", calls=(pending,))
    told = Call("pneumothorax", Outcome.TOLD, "Dr Ward", ADDENDUM.signed_at)
    addendum = replace(ADDENDUM, text=CALL_ADDENDUM, calls=(told,))
    document = ReportDocument(study, History(report=report, addenda=(addendum,)))
    assert coded(document) == {PNEUMOTHORAX: RIGHT}
