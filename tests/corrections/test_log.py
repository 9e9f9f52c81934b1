import json
import shutil
from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from PIL import Image

from radassist.drafting.draft import Correction, View
from radassist.errors import RadAssistError
from radassist.language.tags import Side, State
from radassist.records.corrections.acceptance import Step, acceptance
from radassist.records.corrections.cases import LoggedCases
from radassist.records.corrections.changes import Basis, Evidence, Mistake, changes_in
from radassist.records.corrections.log import CorrectionLog
from radassist.records.entries import DrawnBox
from tests.dicom_files import pattern
from tests.reporting.drafts import draft_with
from tests.site_records import READER, sign, signed_report, statement, text_of

NORMAL = draft_with()
EFFUSION = draft_with(pleural_effusion="present")
QUESTION = draft_with(pneumothorax="unsure")


def without(draft, tag):
    return text_of(replace(draft, sentences=[s for s in draft.sentences if tag not in s.slot.tags]))


def evidence(text, draft, tag, **more):
    return changes_in(signed_report(text, draft, **more)).evidence.get(tag)


def test_an_untouched_draft_is_the_weakest_evidence():
    said = changes_in(signed_report(draft=EFFUSION)).evidence
    assert said["pleural_effusion"] == Evidence(state=State.PRESENT, basis=Basis.ACCEPTED)
    assert said["pneumothorax"] == Evidence(state=State.ABSENT, basis=Basis.ACCEPTED)
    assert "hernia" not in said


def test_the_readers_words_outweigh_a_denial_that_they_left_in():
    assert evidence(f"{text_of(NORMAL)} Left pneumothorax.", NORMAL, "pneumothorax") == Evidence(
        state=State.PRESENT, basis=Basis.CORRECTED, side=Side.LEFT, mistake=Mistake.MISSED
    )


def test_a_finding_that_was_taken_out_was_overcalled():
    said = evidence(without(EFFUSION, "pleural_effusion"), EFFUSION, "pleural_effusion")
    assert (said.state, said.mistake) == (State.ABSENT, Mistake.OVERCALLED)


def test_the_other_side_is_a_mistake():
    left = [
        replace(s, slot=replace(s.slot, side=Side.LEFT)) if s.abnormal else s
        for s in EFFUSION.sentences
    ]
    draft = replace(EFFUSION, sentences=tuple(left))
    said = evidence("Right pleural effusion.", draft, "pleural_effusion")
    assert (said.side, said.mistake) == (Side.RIGHT, Mistake.WRONG_SIDE)


def test_a_question_teaches_only_once_it_is_answered_and_is_no_mistake():
    assert evidence(None, QUESTION, "pneumothorax") is None
    text = without(QUESTION, "pneumothorax")
    assert evidence(text, QUESTION, "pneumothorax") is None
    answered = evidence(text, QUESTION, "pneumothorax", answers={"pneumothorax": State.ABSENT})
    assert answered == Evidence(state=State.ABSENT, basis=Basis.CORRECTED)


def test_the_entry_holds_all_that_the_reader_did(records, study, command):
    first, second, *_ = (s.text for s in NORMAL.sentences)
    edited = f"{first[:-1]} today."
    text = text_of(NORMAL).replace(first, edited).replace(second, "Old right rib fracture.")
    box = DrawnBox(0, (0.1, 0.2, 0.3, 0.4))
    sign(records, study("A1"), text, NORMAL, seconds=75, boxes={"fracture": box})

    entry = json.loads(command("log", "A1", "--json")[1])
    assert (entry["reader"], entry["seconds"], entry["model"]) == (READER, 75, "test-1")
    assert (entry["text"], entry["draft"]) == (text, [s.text for s in NORMAL.sentences])
    changed = [(s["fate"], s["before"], s["after"]) for s in entry["sentences"]]
    assert [one for one in changed if one[0] != "kept"] == [
        ("edited", first, edited),
        ("added", None, "Old right rib fracture."),
        ("removed", second, None),
    ]
    assert entry["boxes"] == {"fracture": {"image": 0, "box": [0.1, 0.2, 0.3, 0.4]}}
    shown = command("log", "A1")[1]
    assert "after 1 min 15 s" in shown
    assert "Fracture: absent → present, right (missed)" in shown


def test_only_a_deletion_removes_an_entry(records, study):
    sign(records, study("A1"), draft=NORMAL)
    with pytest.raises(RadAssistError, match="cannot be deleted"):
        records.database.query("DELETE FROM signed_reports")


def test_the_pixels_outlive_the_source_and_are_kept_as_the_reader_turned_them(
    records, study, images
):
    pixels = pattern(40, 60)
    pixels[4:8, 6:18] = 255
    turned = Correction(mirrored=True, quarter_turns=1)
    box = DrawnBox(0, (0.1, 0.1, 0.2, 0.1))
    draft = replace(EFFUSION, corrections={0: turned})
    signed = study("A1", pixels, WindowCenter=128, WindowWidth=256)
    sign(records, signed, draft=draft, boxes={"pleural_effusion": box})
    shutil.rmtree(images)

    (case,) = LoggedCases(records)
    kept = np.asarray(Image.open(case.images[0].path))
    assert np.array_equal(kept, turned.apply(pixels))
    x, y, width, height = np.rint(
        np.array(case.images[0].boxes["pleural_effusion"]) * (2 * [40, 60])
    )
    assert (width, height) == (4, 12)
    assert kept[int(y) : int(y + height), int(x) : int(x + width)].min() == 255


def test_a_large_image_is_reduced_and_keeps_its_shape(records, study):
    sign(records, study("A1", pattern(1200, 1036)), draft=NORMAL)
    (case,) = LoggedCases(records)
    assert Image.open(case.images[0].path).size == (518, 600)


def test_an_entry_that_a_crash_cut_short_is_completed(records, study):
    one, log = study("A1"), CorrectionLog(records)
    records.add_studies([one])
    records.reports.sign(one.key, signed_report(draft=NORMAL))
    assert log.incomplete() == [one.key]
    assert acceptance(records).total.reports == 1
    assert len(list(LoggedCases(records))) == 1
    assert log.incomplete() == []


def test_an_image_that_came_after_the_signature_is_not_learned_from(records, study):
    first = sign(records, study("A1"), draft=NORMAL, images=1)
    records.add_studies([study("A1", pattern(50, 50), StudyInstanceUID=first.uid)])
    assert len(records.study(first.key).images) == 2
    assert [len(case.images) for case in LoggedCases(records)] == [1]


def test_a_childs_chest_is_not_learned_from(records, study):
    sign(records, study("A1", PatientAge="004Y"), "No pneumothorax.")
    assert [case.images[0].view for case in LoggedCases(records)] == [View.OTHER]


def test_an_addendum_overrules_and_a_retraction_withdraws(records, study):
    amended, retracted = (sign(records, study(name), draft=NORMAL) for name in ("A1", "A2"))
    records.reports.add_addendum(amended.key, statement("There is a right pneumothorax."))
    records.reports.retract(retracted.key, statement("Wrong patient."))
    (case,) = LoggedCases(records)
    assert case.evidence["pneumothorax"] == Evidence(
        state=State.PRESENT, side=Side.RIGHT, basis=Basis.CORRECTED
    )
    assert acceptance(records).total.reports == 1
    records.reports.sign(retracted.key, signed_report(draft=EFFUSION))
    assert acceptance(records).total.reports == 2


def test_acceptance_is_counted_by_week_and_by_model(records, study, command):
    monday, newer = datetime(2026, 3, 2, 12).astimezone(), replace(NORMAL, model="test-2")
    missed = "Left pneumothorax. Right rib fracture."
    sign(records, study("A1"), missed, NORMAL, signed_at=monday, seconds=100)
    sign(records, study("A2"), draft=NORMAL, signed_at=monday + timedelta(6), seconds=20)
    sign(records, study("A3"), draft=newer, signed_at=monday + timedelta(70))
    sign(records, study("A4"), "Right pneumothorax.", NORMAL, signed_at=monday + timedelta(7))
    sign(records, study("A5"), missed, imported=True)

    found = acceptance(records)
    assert found.step is Step.WEEK
    assert list(found.periods) == [date(2026, 3, 2), date(2026, 3, 9), date(2026, 5, 11)]
    week = found.periods[date(2026, 3, 2)]
    assert (week.kept_share, week.unchanged_share, week.mean_seconds) == (0.5, 0.5, 60)
    assert {name: tally.reports for name, tally in found.models.items()} == {
        "test-1": 3,
        "test-2": 1,
    }
    assert [(tag, dict(counts)) for tag, counts in found.corrected.items()] == [
        ("pneumothorax", {Mistake.MISSED: 2}),
        ("fracture", {Mistake.MISSED: 1}),
    ]
    assert "Pneumothorax: 2 missed" in command("log")[1]
    recent = json.loads(command("log", "--since", "2026-05-01", "--json")[1])
    assert (list(recent["models"]), recent["corrected"]) == (["test-2"], {})
