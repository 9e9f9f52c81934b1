from radassist.language.slots import Role
from radassist.language.tags import State
from radassist.reporting.corrections import Fate, sentence_changes
from radassist.reporting.findings import findings_as_reported
from radassist.reporting.passages import Origin, match_passages
from radassist.reporting.report import Report
from tests.reporting.desk import Desk
from tests.reporting.drafts import draft_with

NORMAL = draft_with()
UNSURE = draft_with(pleural_effusion="unsure")
EFFUSION = draft_with(pleural_effusion="present")


def test_a_fresh_draft_is_kept_in_its_order():
    assert tuple(p.untouched for p in Desk(EFFUSION).manuscript.passages) == EFFUSION.sentences


def test_sentences_are_kept_edited_added_or_removed():
    desk = Desk(NORMAL)
    desk.change("size is normal.", "size is top normal. Old rib fracture.")
    desk.change("The lungs are clear.", "")
    heart, rib, *rest = desk.manuscript.passages
    assert (heart.origin, heart.source) == (Origin.EDITED, NORMAL.sentences[0])
    assert (rib.origin, rib.role) == (Origin.ADDED, Role.ASSERT)
    assert {passage.origin for passage in rest} == {Origin.KEPT}
    gone = sentence_changes(desk.report, NORMAL.sentences, NORMAL)[-1]
    assert (gone.fate, gone.before) == (Fate.REMOVED, "The lungs are clear.")


def test_an_edit_that_denies_the_finding_is_no_longer_abnormal():
    desk = Desk(EFFUSION)
    desk.change(EFFUSION.sentences[0].text, "There is no pleural effusion.")
    assert desk.manuscript.passages[0].role is Role.DENY


def test_the_text_outranks_answers_and_a_deleted_question_is_not_an_answer():
    def effusion(report, answers):
        passages = match_passages(report, UNSURE.sentences)
        findings = findings_as_reported(UNSURE.findings, answers, passages)
        return next(finding.state for finding in findings if finding.tag == "pleural_effusion")

    no = {"pleural_effusion": State.ABSENT}
    assert effusion(Report(""), {}) is State.UNSURE
    assert effusion(Report(""), no) is State.ABSENT
    assert effusion(Desk(UNSURE).report, no) is State.UNSURE
    assert effusion(Report("Small left pleural effusion."), no) is State.PRESENT
