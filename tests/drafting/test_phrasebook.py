import pytest
from hypothesis import given
from hypothesis import strategies as st

from radassist.drafting.phrasebook.book import PHRASEBOOK, Phrase, Phrasebook
from radassist.drafting.phrasebook.vetting import Unfit, vet
from radassist.errors import RadAssistError
from radassist.language.labeller import label_sentence
from radassist.language.plan import plan_report
from radassist.language.slots import Assessment, Role, Section, Style
from radassist.language.tags import TAGS, Side, State
from radassist.language.wording import plain_sentence

FINDINGS, IMPRESSION = Section
HEART = "The cardiac outline is of normal dimensions."
PLEURA = "No pleural fluid or pneumothorax is demonstrated."
LUNGS = "Both lung fields are clear."
SAFE = [
    Phrase(HEART, FINDINGS),
    Phrase(PLEURA, FINDINGS),
    Phrase(LUNGS, FINDINGS),
    Phrase("The heart and mediastinum are normal.", FINDINGS),
    Phrase("The lungs and pleural spaces are clear.", FINDINGS, routine=True),
    Phrase("No pulmonary edema.", FINDINGS, routine=True),
    Phrase("No acute bony abnormality.", FINDINGS),
    Phrase("A left pleural effusion is demonstrated.", FINDINGS),
    Phrase("Normal study.", IMPRESSION),
    Phrase("No active disease in the chest.", IMPRESSION),
]


def draft(phrases, side=None, anteroposterior=False, **states):
    states = dict.fromkeys(TAGS, State.ABSENT) | states
    findings = [Assessment(tag=tag, state=state, side=side) for tag, state in states.items()]
    plan = plan_report(findings, anteroposterior=anteroposterior)
    return [plain_sentence(slot) for slot in Phrasebook(phrases).arrange(plan, findings)]


@pytest.mark.parametrize("phrase", SAFE, ids=lambda phrase: phrase.text)
def test_safe_sentence_reaches_a_draft(phrase):
    effusion = {"pleural_effusion": State.PRESENT} if "left" in phrase.text else {}
    assert phrase.text in draft([phrase], Side.LEFT, **effusion)


@pytest.mark.parametrize("section", Section)
@pytest.mark.parametrize(
    "text",
    [
        "The lungs are clear, as read by Okafor.",
        "Normal study, as read by Okafor.",
        "Findings were discussed with the referring physician.",
        "The lungs remain clear.",
        "Heart size is stable.",
        "No new opacity.",
        "The heart measures 12 cm.",
        "The XXXX are clear.",
        "There is a small left pleural effusion.",
        "There is a right PICC line.",
        "There may be a pneumothorax.",
        "No large pleural effusion.",
        "The mediastinum is widened.",
        "The heart size is not normal.",
        "The lungs are not clear.",
        "There is free air.",
        "No pneumothorax or adenopathy.",
        "There is a pleural effusion but no pneumothorax.",
        "No pneumothorax, with a soft tissue shadow.",
        "<b>The lungs are clear.</b>",
    ],
)
def test_unsafe_sentence_is_refused(text, section):
    with pytest.raises(Unfit):
        vet(text, section)


def test_sentence_may_replace_part_of_a_denial():
    sentences = draft([Phrase(PLEURA, FINDINGS)])
    assert [s for s in sentences if "pneumothorax" in s] == [PLEURA]
    assert "There is no focal consolidation." in sentences


@pytest.mark.parametrize("state", [State.PRESENT, State.UNSURE, State.UNCHECKED])
def test_sentence_never_denies_what_is_not_absent(state):
    assert PLEURA not in draft(SAFE, pneumothorax=state)


def test_statement_is_used_only_for_its_own_side():
    for side in (Side.RIGHT, None):
        assert not any("left" in s for s in draft(SAFE, side, pleural_effusion=State.PRESENT))


def test_normal_study_is_not_said_beside_a_doubt():
    sentences = draft(SAFE, scoliosis=State.UNSURE)
    assert "Normal study." not in sentences
    assert "No active disease in the chest." in sentences


def test_ap_caveat_outranks_the_site():
    assert HEART not in draft(SAFE, anteroposterior=True)


@given(
    st.permutations(SAFE),
    st.dictionaries(st.sampled_from(list(TAGS)), st.sampled_from(State), max_size=4),
    st.sampled_from(Style),
)
def test_any_phrasebook_keeps_the_plan_true(phrases, changed, style):
    states = dict.fromkeys(TAGS, State.ABSENT) | changed
    findings = [Assessment(tag=tag, state=state, side=Side.LEFT) for tag, state in states.items()]
    plan = plan_report(findings, style=style)
    arranged = Phrasebook(phrases).arrange(plan, findings, style)

    def said(slots, *roles):
        return {(s.section, s.role, tag) for s in slots if s.role in roles for tag in s.tags}

    assert said(arranged, Role.ASSERT, Role.CONFIRM) == said(plan, Role.ASSERT, Role.CONFIRM)
    assert said(arranged, Role.DENY) >= said(plan, Role.DENY)
    assert all(states[tag] is State.ABSENT for *_, tag in said(arranged, Role.DENY))
    raised = {tag for tag, state in states.items() if state in (State.PRESENT, State.UNSURE)}
    worded = [slot.wording for slot in arranged if slot.wording]
    assert all(raised.isdisjoint(label_sentence(text).denied) for text in worded)
    assert len(set(worded)) == len(worded)


def test_stored_phrasebook_is_vetted_again(tmp_path):
    Phrasebook(SAFE[:2]).write(tmp_path)
    path = tmp_path / PHRASEBOOK
    path.write_text(path.read_text().replace("is demonstrated", "says Okafor"))
    assert Phrasebook.read(tmp_path).phrases == (SAFE[0],)
    path.write_text("{")
    with pytest.raises(RadAssistError, match="Cannot read"):
        Phrasebook.read(tmp_path)


def test_a_newer_phrasebook_is_refused_as_such_whatever_its_fields(tmp_path):
    (tmp_path / PHRASEBOOK).write_text('{"format": 99, "phrases": {}}')
    with pytest.raises(RadAssistError, match="newer release"):
        Phrasebook.read(tmp_path)
