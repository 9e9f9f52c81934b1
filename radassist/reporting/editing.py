"""The reader's shortcuts: macros, the normal report, inserted text and the stops of Tab."""

import re
from collections.abc import Iterable, Sequence

from radassist.language.wording import FIELD
from radassist.reporting.checks import questions
from radassist.reporting.layout import Layout
from radassist.reporting.passages import Passage
from radassist.reporting.report import HEADING, Heading, Report

Span = tuple[int, int]


def insert_at(report: Report, position: int, text: str) -> tuple[Report, int]:
    """With a space wherever it would run into a word. Also gives the position after it."""
    if heading := HEADING.match(report.text, report.text.rfind("\n", 0, position) + 1):
        position = max(position, heading.end())
    before, after = report.text[:position], report.text[position:]
    if re.search(r"[^\s(\[]\Z", before) and not re.match(r"[\s.,;:]", text):
        before += " "
    gap = " " if after[:1].isalnum() and not text[-1:].isspace() else ""
    return Report(before + text + gap + after), len(before + text)


def append_to(report: Report, heading: Heading, text: str) -> Report:
    """Asked twice, it says it once."""
    if text in report.section(heading):
        return report
    layout = Layout(report)
    layout.append(heading, text)
    return layout.report


def with_template(report: Report, template: str, replaced: Sequence[Passage] = ()) -> Report:
    """Add each of the template's sections to the report's, in place of the untouched `replaced`."""
    layout = Layout(report, replaced, [passage for passage in replaced if passage.untouched])
    own = layout.report
    for heading in Heading:
        text = Report(template).section(heading)
        if text not in own.section(heading):
            layout.append(heading, text)
    return layout.report


def macro_before(report: Report, position: int, names: Iterable[str]) -> str | None:
    """The longest of the names that has just been typed."""
    typed = report.text[:position]
    found = (name for name in names if re.search(rf"(?<!\w){re.escape(name)}\Z", typed, re.I))
    return max(filter(None, found), key=len, default=None)


def resting_place(report: Report) -> int:
    """Where new findings would be typed: outside any sentence, so the first look has no heatmap."""
    body = next((b for b in report.bodies() if b.heading is Heading.FINDINGS), None)
    if body is None:
        return 0
    end = report.end_of(body)
    spare_line = report.text[end - 1 : end] != "\n" and report.text.startswith("\n\n", end)
    return end + spare_line


def fields(report: Report) -> list[Span]:
    return [field.span() for field in FIELD.finditer(report.text)]


def new_field(before: Report, after: Report) -> Span | None:
    """The first field that a change has brought."""
    old = [before.text[start:end] for start, end in fields(before)]
    for start, end in fields(after):
        if after.text[start:end] not in old:
            return start, end
        old.remove(after.text[start:end])
    return None


def stops(report: Report, passages: Sequence[Passage]) -> list[Span]:
    """The open questions and the fields. Once there are none, the end of each section."""
    found = sorted([*(question.span for question in questions(passages)), *fields(report)])
    return found or [(report.end_of(body),) * 2 for body in report.bodies()]


def next_stop(spans: Sequence[Span], selection: Span, *, backwards: bool = False) -> Span | None:
    """Round and round."""
    if backwards:
        return max((span for span in spans if span < selection), default=max(spans, default=None))
    return min((span for span in spans if span > selection), default=min(spans, default=None))
