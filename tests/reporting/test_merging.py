"""The model's sentences come and go. The reader's words are never lost or overwritten."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radassist.drafting.phrasebook.book import Phrase
from radassist.language.slots import Role, Section, Severity, Style, Topic
from radassist.language.tags import TAGS, Side, State
from radassist.reporting.consistency import contradictions
from radassist.reporting.report import HEADING, ORGAN_LABEL, Heading
from tests.reporting.desk import Desk, PlainModel
from tests.reporting.drafts import draft_with

TAG = st.sampled_from(
    ["pleural_effusion", "pneumothorax", "cardiomegaly", "atelectasis", "fracture", "device"]
)
DRAFTS = st.dictionaries(TAG, st.sampled_from(State)).map(lambda states: draft_with(**states))
STEERING = st.one_of(
    st.builds(lambda t, p: lambda w: w.set_state(t, present=p), TAG, st.booleans()),
    st.builds(lambda t, s: lambda w: w.set_side(t, s), TAG, st.sampled_from(Side)),
    st.builds(lambda t, s: lambda w: w.set_severity(t, s), TAG, st.sampled_from(Severity)),
    st.builds(lambda s: lambda w: w.set_style(s), st.sampled_from(Style)),
)
WORDS = st.text(max_size=6) | st.sampled_from(
    [
        *("Tiny left effusion. ", " no pneumothorax", "Heart normal!", "Skin fold? ", "🫁", "..."),
        *("\n", "\n\n", "\n1. ", "\n- ", "\nLungs: ", "\nIMPRESSION: ", "\nfindings:", "[x] "),
    ]
)
TYPING = st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 0, 1, 30]), WORDS)


def typed(desk, place, deleted, words):
    text = desk.report.text
    at = round(place * len(text))
    desk.writing.edit(text[:at] + words + text[at + deleted :])


def readers_characters(desk):
    """All but the model's untouched sentences, the headings and the spaces."""
    text = desk.report.text
    for passage in reversed(desk.manuscript.passages):
        if passage.untouched:
            text = text[: passage.start] + text[passage.end :]
    for heading in (HEADING, ORGAN_LABEL):
        text = re.sub(heading.pattern.lstrip("^"), "", text, flags=re.IGNORECASE)
    return "".join(text.split())


@settings(max_examples=150)
@given(
    DRAFTS, st.booleans(), st.lists(st.tuples(st.lists(TYPING, max_size=3), STEERING), max_size=4)
)
def test_steering_keeps_every_character_and_sentence_of_the_readers(draft, hidden, steps):
    desk = Desk(draft, hide_draft=hidden)
    for edits, steer in steps:
        steer(desk.writing)
        # The reader types on while the model is at work.
        for edit in edits:
            typed(desk, *edit)
        before = desk.own, readers_characters(desk)
        desk.assistant.reveal()
        desk.settle()
        assert (desk.own, readers_characters(desk)) == before


@settings(max_examples=150)
@given(DRAFTS, st.lists(TYPING, max_size=4))
def test_the_normal_report_keeps_the_readers_sentences(draft, edits):
    desk = Desk(draft)
    for edit in edits:
        typed(desk, *edit)
    before = desk.own
    desk.writing.report_normal()
    after = iter(desk.own)
    assert all(sentence in after for sentence in before)


@settings(max_examples=150)
@given(DRAFTS, st.lists(STEERING, max_size=5))
def test_a_steered_draft_says_what_the_findings_say(draft, steps):
    desk = Desk(draft)
    for steer in steps:
        steer(desk.writing)
        desk.settle()
    states = {f.tag: f.state for f in draft.findings} | desk.manuscript.work.answers
    passages = desk.manuscript.passages
    assert desk.own == list(contradictions(passages)) == []
    for heading in (Heading.FINDINGS, Heading.IMPRESSION):
        stated = [t for p in passages if p.heading is heading for t in p.tags(Role.ASSERT)]
        assert sorted(stated) == sorted(t for t, state in states.items() if state is State.PRESENT)
        assert desk.report.section(heading)
    assert all(states[tag] is State.ABSENT for p in passages for tag in p.tags(Role.DENY))
    impression = [p for p in passages if p.heading is Heading.IMPRESSION]
    critical = [any(TAGS[tag].critical for tag in p.tags(Role.ASSERT)) for p in impression]
    assert critical == sorted(critical, reverse=True)
    assert len(impression) == 1 or {p.role for p in impression} <= {Role.ASSERT, Role.CONFIRM}


def test_an_answer_gives_the_report_that_the_finding_would_have_had():
    for present, expected in ((True, "present"), (False, "absent")):
        desk = Desk(draft_with(pleural_effusion="unsure"))
        desk.set("pleural_effusion", present)
        assert desk.report == Desk(draft_with(pleural_effusion=expected)).report


def test_a_deleted_sentence_does_not_come_back():
    desk = Desk(draft_with())
    desk.change("The heart size is normal.\n", "")
    desk.set("pleural_effusion")
    desk.writing.set_style(Style.STRUCTURED)
    desk.settle()
    assert "heart size" not in desk.report.text.lower()


def test_a_critical_finding_leads_the_readers_own_impression():
    desk = Desk(draft_with())
    desk.change("No acute cardiopulmonary abnormality.", "Follow up in six weeks.")
    desk.set("pneumothorax")
    assert desk.report.section(Heading.IMPRESSION) == "Pneumothorax.\nFollow up in six weeks."


def test_a_finding_typed_while_the_model_works_is_not_denied():
    desk = Desk(draft_with(pneumothorax="unsure"))
    desk.writing.set_state("pneumothorax", present=False)
    desk.change("There is no focal consolidation or pleural effusion.", "Tiny left effusion.")
    desk.settle()
    assert not list(contradictions(desk.manuscript.passages))
    assert "There is no pneumothorax." in desk.report.text


def test_a_hidden_draft_does_not_deny_or_repeat_what_the_reader_found():
    desk = Desk(draft_with(cardiomegaly="present"), hide_draft=True)
    desk.change("FINDINGS:\n", "FINDINGS:\nThe heart is enlarged. Left basal atelectasis.")
    desk.assistant.reveal()
    findings = desk.report.section(Heading.FINDINGS)
    assert "clear" not in findings
    assert "silhouette" not in findings
    assert "pneumothorax" in findings


def test_the_normal_report_sets_the_models_findings_absent():
    desk = Desk(draft_with(hernia="present", pneumothorax="unsure"))
    desk.writing.report_normal()
    assert {finding.state for finding in desk.assistant.reported} == {State.ABSENT}
    once = desk.report
    desk.writing.report_normal()
    assert desk.report == once


def test_a_sites_list_of_negatives_is_cut_like_any_other():
    draft, own = draft_with(), "No consolidation, effusion or pneumothorax is seen."
    sentences = [
        replace(s, text=own, slot=replace(s.slot, wording=own))
        if s.slot.topic is Topic.NEGATIVES
        else s
        for s in draft.sentences
    ]
    desk = Desk(replace(draft, sentences=tuple(sentences)), hide_draft=True)
    desk.change("FINDINGS:\n", "FINDINGS:\nNo pneumothorax.")
    desk.assistant.reveal()
    assert desk.report.text.count("pneumothorax") == 1
    assert "effusion" in desk.report.text


def site_draft(phrase):
    model, draft = PlainModel(phrase), draft_with()
    draft = model.revise(None, draft, draft.findings, Style.PROSE)
    assert phrase.text in [sentence.text for sentence in draft.sentences]
    return draft, model


def test_a_sites_own_sentence_stays_deleted():
    desk = Desk(*site_draft(Phrase("No pulmonary edema.", Section.FINDINGS, routine=True)))
    desk.change("No pulmonary edema.\n", "")
    desk.set("scoliosis")
    assert "edema" not in desk.report.text


@pytest.mark.parametrize("rolled_back", [False, True])
def test_a_sites_own_sentence_goes_when_a_finding_contradicts_it(rolled_back):
    draft, model = site_draft(Phrase("The heart and mediastinum are normal.", Section.FINDINGS))
    desk = Desk(draft, None if rolled_back else model)
    desk.set("aortic_disease")
    assert "mediastin" not in desk.report.text
    assert "The heart size is normal." in desk.report.text


def test_a_sentence_typed_in_the_models_very_words_is_the_readers():
    clear = "The lungs are clear."
    desk = Desk(draft_with())
    drafted = desk.report.text
    desk.change(f"{clear}\n", "")
    for length in range(len(clear)):
        desk.change("\n\nIMPRESSION", "\n" * (length == 0) + f"{clear[length]}\n\nIMPRESSION")
    typed = desk.report.text
    desk.writing.edit(drafted)
    assert desk.own == []
    desk.writing.edit(typed)
    desk.set("atelectasis")
    assert desk.own == [(Heading.FINDINGS, clear)]


def test_typing_in_front_of_a_sentence_leaves_it_the_models():
    desk = Desk(draft_with())
    for letter in "Nipple shadow. ":
        desk.change("The lungs are", f"{letter}The lungs are")
    assert desk.own == [(Heading.FINDINGS, "Nipple shadow.")]


def test_the_normal_report_is_the_readers_and_replaces_all_of_the_models():
    normal = "FINDINGS:\nThe lungs are clear.\nIMPRESSION:\nNormal chest."
    desk = Desk(draft_with(cardiomegaly="present"), normal_report=normal)
    desk.writing.report_normal()
    assert desk.report.section(Heading.FINDINGS) == "The lungs are clear."
    desk.writing.set_style(Style.CONCISE)
    desk.settle()
    assert "The lungs are clear." in desk.report.text
