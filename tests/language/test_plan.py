import random
import re

import pytest

from radassist.language.check import fits
from radassist.language.labeller import label_report
from radassist.language.lexicon import LUNG_TAGS
from radassist.language.plan import plan_report
from radassist.language.slots import Assessment, Role, Section, Topic, Zone
from radassist.language.tags import TAGS, Side, State
from radassist.language.wording import plain_sentence

UNSEEN = re.compile(
    r"\b(stable|interval|again|prior|history|xxxx|mild|moderate|severe|small|large|old|lobe|rib)\b"
)


def assess(**states):
    return [Assessment(tag=tag, state=State(states.get(tag, "absent"))) for tag in TAGS]


def worded(assessments, section, **options):
    slots = plan_report(assessments, **options)
    return [plain_sentence(slot) for slot in slots if slot.section is section]


def random_study(seed):
    rng = random.Random(seed)
    weights = [rng.choice([0, 1, 6]), 20, rng.choice([0, 1, 6]), rng.choice([0, 3])]
    return [
        Assessment(
            tag=tag,
            state=rng.choices(list(State), weights)[0],
            side=rng.choice([None, *Side]),
            zone=rng.choice([None, *Zone]),
        )
        for tag in TAGS
    ]


def keeps_promises(study, anteroposterior):
    slots = plan_report(study, anteroposterior=anteroposterior)
    texts = [plain_sentence(slot) for slot in slots]
    tags = {state: {a.tag for a in study if a.state is state} for state in State}
    questions = {tag for tag in tags[State.UNSURE] if TAGS[tag].critical}

    def said(role, section):
        return {t for s in slots if (s.role, s.section) == (role, section) for t in s.tags}

    for section in Section:
        assert said(Role.ASSERT, section) == tags[State.PRESENT]
        assert said(Role.CONFIRM, section) == questions
        assert said(Role.DENY, section) <= tags[State.ABSENT]
    for slot, text in zip(slots, texts, strict=True):
        assert fits(text, slot)
        assert text.endswith("?") == (slot.role is Role.CONFIRM)
        assert bool(slot.tags) == (slot.role is not Role.ROUTINE)
        assert not UNSEEN.search(text.lower())
        if slot.topic is Topic.LUNGS:
            assert set(LUNG_TAGS) <= tags[State.ABSENT] | tags[State.UNCHECKED]
        if slot.topic is Topic.SUMMARY:
            assert not tags[State.PRESENT] | questions
    assert len(set(texts)) == len(texts)

    read = label_report(" ".join(texts))
    for given in study:
        found = read.get(given.tag)
        if given.state is State.PRESENT or given.tag in questions:
            assert found.state is given.state
            assert found.side == (given.side if TAGS[given.tag].sided else None)
        elif given.state is State.UNSURE:
            assert found is None
        else:
            assert found is None or found.state is State.ABSENT
    assert plan_report(study[::-1], anteroposterior=anteroposterior) == slots


def test_the_promises_hold_for_random_studies():
    for seed in range(500):
        keeps_promises(random_study(seed), anteroposterior=seed % 3 == 0)


def test_a_normal_study():
    assert worded(assess(), Section.FINDINGS) == [
        "The heart size is normal.",
        "The lungs are clear.",
        "There is no focal consolidation, pleural effusion, or pneumothorax.",
        "The mediastinal contours are within normal limits.",
        "The visualized osseous structures are unremarkable.",
    ]
    assert worded(assess(), Section.IMPRESSION) == ["No acute cardiopulmonary abnormality."]


def test_the_impression_leads_with_what_is_critical_then_asks():
    study = assess(
        cardiomegaly="present",
        pleural_effusion="present",
        lung_opacity="unsure",
        pneumothorax="present",
    )
    assert worded(study, Section.IMPRESSION) == [
        "Pneumothorax.",
        "Pleural effusion.",
        "Possible pulmonary opacity?",
        "Cardiomegaly.",
    ]


@pytest.mark.parametrize("state", ["present", "absent"])
def test_heart_size_is_qualified_on_an_ap_film(state):
    first, *_ = worded(assess(cardiomegaly=state), Section.FINDINGS, anteroposterior=True)
    assert "AP projection" in first


@pytest.mark.parametrize("state", ["present", "unsure"])
@pytest.mark.parametrize(
    ("tag", "topic"), [("hernia", Topic.MEDIASTINUM), ("fracture", Topic.BONES)]
)
def test_no_routine_statement_contradicts_a_finding(tag, topic, state):
    assert topic not in {slot.topic for slot in plan_report(assess(**{tag: state}))}


def test_edema_is_denied_by_name_only_where_it_is_pertinent():
    denial = "There is no pulmonary edema."
    assert denial in worded(assess(cardiomegaly="present", scarring="unsure"), Section.FINDINGS)
    assert denial not in worded(assess(scarring="unsure"), Section.FINDINGS)


def test_the_summary_does_not_cover_an_unchecked_acute_finding():
    assert worded(assess(pneumothorax="unchecked"), Section.IMPRESSION) == [
        "No acute abnormality among the findings checked."
    ]


def test_a_doubt_about_a_fracture_silences_the_bones_but_one_about_wear_does_not():
    def topics(tag, state):
        return {slot.topic for slot in plan_report([Assessment(tag=tag, state=state)])}

    assert Topic.BONES not in topics("fracture", State.UNSURE)
    assert Topic.BONES in topics("spine_degeneration", State.UNSURE)
    assert Topic.BONES not in topics("spine_degeneration", State.PRESENT)
