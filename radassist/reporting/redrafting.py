"""Bringing the model's sentences into a report without touching a word of the reader's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from radassist.drafting.draft import Finding, Sentence
from radassist.language.slots import Role
from radassist.language.tags import State
from radassist.reporting.passages import Passage, match_passages
from radassist.reporting.report import HEADING, Heading, Report


def findings_as_reported(
    findings: Sequence[Finding], answers: Mapping[str, State], passages: Sequence[Passage]
) -> tuple[Finding, ...]:
    """The model's findings, overruled by the reader's answers, and both by what the text says.

    Deleting a question does not answer it: the finding stays unsure, and no redraft denies it.
    """
    states = dict(answers) | {
        tag: state
        for role, state in (
            (Role.DENY, State.ABSENT),
            (Role.ASSERT, State.PRESENT),
            (Role.CONFIRM, State.UNSURE),
        )
        for passage in passages
        for tag in passage.tags(role)
    }
    return tuple(
        finding
        if finding.state is State.UNCHECKED and states.get(finding.tag) is not State.PRESENT
        else replace(finding, state=states.get(finding.tag, finding.state))
        for finding in findings
    )


def merge(
    report: Report, written: Sequence[Sentence], old: Sequence[Sentence], new: Sequence[Sentence]
) -> Report:
    """Apply the change from one set of drafted sentences to another.

    Only untouched sentences are removed, and one that the reader deleted is not put back.
    """
    old_slots = {sentence.slot for sentence in old}
    dropped = old_slots - {sentence.slot for sentence in new}
    known = [*written, *new]
    # Insert first: a new sentence then takes the place of the one that it replaces.
    for index, sentence in enumerate(new):
        if sentence.slot not in old_slots:
            report = _insert(report, known, sentence, following=new[index + 1 :])
    for passage in reversed(match_passages(report, known)):
        if passage.untouched and passage.untouched.slot in dropped:
            report = _remove(report, passage)
    return report


def _insert(
    report: Report, known: Sequence[Sentence], sentence: Sentence, following: Sequence[Sentence]
) -> Report:
    """On a line of its own, before the next sentence of the plan or else at the section's end."""
    text, heading = report.text, Heading(sentence.slot.section)
    passages = [p for p in match_passages(report, known) if p.heading is heading]
    if any(passage.text == sentence.text for passage in passages):
        return report
    later = {other.slot for other in following}
    if successor := next((p for p in passages if p.source and p.source.slot in later), None):
        line = text.rfind("\n", 0, successor.start) + 1
        start = successor.start if HEADING.match(text, line) else line
        return Report(f"{text[:start]}{sentence.text}\n{text[start:]}")
    if passages:
        end = passages[-1].end
        return Report(f"{text[:end]}\n{sentence.text}{text[end:]}")
    body = next((body for body in report.bodies() if body.heading is heading), None)
    if body is None:
        return Report(f"{text}\n\n{heading.upper()}:\n{sentence.text}")
    gap = "\n\n" if body.end < len(text) else ""
    return Report(f"{text[: body.end].rstrip()}\n{sentence.text}{gap}{text[body.end :]}")


def _remove(report: Report, passage: Passage) -> Report:
    before, after = report.text[: passage.start], report.text[passage.end :].lstrip(" ")
    if before.endswith("\n") and after[:1] in ("\n", ""):
        before = before[:-1]
    return Report(before + after)
