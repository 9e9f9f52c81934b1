"""What is still open in a report, to be shown to the reader before it is signed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from radassist.drafting.draft import Sentence
from radassist.errors import RadAssistError
from radassist.language.slots import Role
from radassist.language.tags import TAGS
from radassist.language.wording import FIELD
from radassist.reporting.consistency import contradictions, missing_from_impression, side_conflicts
from radassist.reporting.leftovers import (
    beside_normal_statement,
    only_in_impression,
    under_normal_impression,
)
from radassist.reporting.passages import Passage
from radassist.reporting.report import INTERPRETATION, Report


@dataclass(frozen=True)
class OpenItem:
    text: str
    span: tuple[int, int] | None = None
    """Where in the report to put it right."""


class OpenItems(RadAssistError):
    """The reader may sign despite the items, once they have seen them, but must make the calls."""

    def __init__(self, items: Sequence[OpenItem], calls: Sequence[str]) -> None:
        self.items, self.calls = tuple(items), tuple(calls)
        lines = [*(item.text for item in items), *(f"Critical result: {call}" for call in calls)]
        super().__init__("\n".join(["Before you sign:", *lines]))


def questions(passages: Sequence[Passage]) -> list[Passage]:
    """Each once: the impression repeats the questions of the findings."""
    asked: dict[object, Passage] = {}
    for passage in passages:
        if passage.role is Role.CONFIRM:
            asked.setdefault(passage.untouched.slot.tags if passage.untouched else passage, passage)
    return list(asked.values())


def unfinished(report: Report, passages: Sequence[Passage]) -> Iterator[OpenItem]:
    """What any text may have left open, an addendum's too."""
    for question in questions(passages):
        yield OpenItem(f"Unanswered: {question.text}", question.span)
    for field in FIELD.finditer(report.text):
        yield OpenItem(f"Not filled in: {field[0]}", field.span())


def open_items(
    report: Report,
    passages: Sequence[Passage],
    *,
    asked: Sequence[Sentence] = (),
    critical: Sequence[str] = (),
    normal_report: str = "",
) -> Iterator[OpenItem]:
    """`asked` are the model's questions that have no answer, and `critical` is the site's list."""
    yield from unfinished(report, passages)
    mentioned = {said.tag for passage in passages for said in passage.assessments}
    for tag in dict.fromkeys(tag for question in asked for tag in question.slot.tags):
        if tag not in mentioned:
            yield OpenItem(f"Question removed without an answer: {TAGS[tag].label.lower()}")
    for one, other in side_conflicts(passages):
        yield OpenItem(f"Left and right disagree: “{one.text}” and “{other.text}”", other.span)
    denials = [*contradictions(passages), *beside_normal_statement(passages, normal_report)]
    for one, other in dict.fromkeys(denials):
        yield OpenItem(f"Contradiction: “{one.text}” and “{other.text}”", other.span)
    missing = missing_from_impression(passages, critical)
    for passage in dict.fromkeys(missing + under_normal_impression(passages, normal_report)):
        yield OpenItem(f"Not in the impression: “{passage.text}”", passage.span)
    for passage in only_in_impression(passages):
        yield OpenItem(
            f"In the impression, but not in the findings: “{passage.text}”", passage.span
        )
    ends = {body.heading: report.end_of(body) for body in report.bodies()}
    for heading in INTERPRETATION:
        if not any(passage.heading is heading for passage in passages):
            end = ends.get(heading, len(report.text))
            yield OpenItem(f"Empty section: {heading.title()}", (end, end))
