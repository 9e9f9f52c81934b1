from hypothesis import given
from hypothesis import strategies as st

from radassist.language.slots import Role
from radassist.language.tags import State
from radassist.reporting.checks import open_items
from radassist.reporting.passages import Origin, match_passages
from radassist.reporting.redrafting import findings_as_reported, merge
from radassist.reporting.report import Heading, Report
from tests.reporting.drafts import draft_with

BLANK = Report("INDICATION: ?pneumonia\n\nFINDINGS:\n\n\nIMPRESSION:\n")
NORMAL = draft_with().sentences
UNSURE = draft_with(pleural_effusion="unsure")
ASKING = UNSURE.sentences
EFFUSION = draft_with(pleural_effusion="present").sentences


def drafted(sentences):
    return merge(BLANK, (), (), sentences)


def changed(report, old, new):
    assert old in report.text
    return Report(report.text.replace(old, new))


def test_a_fresh_draft_is_kept_in_its_order():
    passages = match_passages(drafted(EFFUSION), EFFUSION)
    assert tuple(passage.untouched for passage in passages) == EFFUSION


def test_sentences_are_kept_edited_or_added():
    report = changed(drafted(NORMAL), "size is normal.", "size is top normal. Old rib fracture.")
    heart, rib, *rest = match_passages(report, NORMAL)
    assert (heart.origin, heart.source) == (Origin.EDITED, NORMAL[0])
    assert (rib.origin, rib.role) == (Origin.ADDED, Role.ASSERT)
    assert {passage.origin for passage in rest} == {Origin.KEPT}


def test_an_edit_that_denies_the_finding_is_no_longer_abnormal():
    report = changed(drafted(EFFUSION), EFFUSION[0].text, "There is no pleural effusion.")
    assert match_passages(report, EFFUSION)[0].role is Role.DENY


def test_a_redraft_of_untouched_text_equals_a_fresh_draft():
    assert merge(drafted(ASKING), ASKING, ASKING, EFFUSION) == drafted(EFFUSION)
    assert merge(drafted(ASKING), ASKING, ASKING, NORMAL) == drafted(NORMAL)


def test_a_redraft_leaves_edited_sentences_and_does_not_restore_deleted_ones():
    report = changed(drafted(NORMAL), "or pneumothorax.", "or pneumothorax on this view.")
    report = changed(report, "The heart size is normal.\n", "")
    text = merge(report, NORMAL, NORMAL, EFFUSION).text
    assert "or pneumothorax on this view." in text
    assert "heart size" not in text
    assert "No acute" not in text


@given(st.lists(st.text(min_size=1).map(str.strip), max_size=3), st.sampled_from([NORMAL, ASKING]))
def test_a_draft_arriving_late_keeps_every_typed_character(lines, sentences):
    typed = changed(BLANK, "FINDINGS:\n", "\n".join(["FINDINGS:", *lines]))
    merged = merge(typed, (), (), sentences).text
    for sentence in sentences:
        assert sentence.text in merged
        merged = merged.replace(sentence.text, "", 1)
    assert merged.split() == typed.text.split()


def test_the_text_outranks_answers_and_a_deleted_question_is_not_an_answer():
    def effusion(report, answers):
        findings = findings_as_reported(UNSURE.findings, answers, match_passages(report, ASKING))
        return next(finding.state for finding in findings if finding.tag == "pleural_effusion")

    no = {"pleural_effusion": State.ABSENT}
    assert effusion(BLANK, {}) is State.UNSURE
    assert effusion(BLANK, no) is State.ABSENT
    assert effusion(drafted(ASKING), no) is State.UNSURE
    assert effusion(Report("Small left pleural effusion."), no) is State.PRESENT


def test_open_items_are_questions_and_empty_sections():
    def items(report):
        return open_items(report, match_passages(report, ASKING))

    assert items(drafted(NORMAL)) == ()
    assert items(drafted(ASKING))[0] == f"Unanswered: {ASKING[0].text}"
    assert items(Report("Is that a skin fold?")) == (
        "Unanswered: Is that a skin fold?",
        f"Empty section: {Heading.IMPRESSION.title()}",
    )
