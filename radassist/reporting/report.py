"""A report is the reader's text, as one string. Its sections are read from that text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from radassist.imaging.study import Study
from radassist.language.tags import Organ


class Heading(StrEnum):
    INDICATION = "indication"
    TECHNIQUE = "technique"
    COMPARISON = "comparison"
    FINDINGS = "findings"
    IMPRESSION = "impression"


INTERPRETATION = (Heading.FINDINGS, Heading.IMPRESSION)
"""The sections that say what the image shows."""

HEADING = re.compile(rf"^[ \t]*({'|'.join(Heading)}):", re.IGNORECASE | re.MULTILINE | re.ASCII)
ORGAN_LABEL = re.compile(rf"[ \t]*({'|'.join(Organ)}): *", re.IGNORECASE | re.ASCII)
"""Begins a line of the structured style."""

VIEW_NAMES = {"PA": "PA", "AP": "AP", "LL": "lateral", "RL": "lateral", "LATERAL": "lateral"}


@dataclass(frozen=True)
class Body:
    """Where the text under one heading lies."""

    heading: Heading
    start: int
    end: int


@dataclass(frozen=True)
class Report:
    """Any text is a report, so no paste, deletion or dictation can leave words outside it."""

    text: str

    @classmethod
    def blank(cls, study: Study) -> Self:
        indication = " ".join(study.indication.split())
        return cls(
            f"INDICATION: {indication}\nTECHNIQUE: {_technique(study)}\nCOMPARISON: \n\n"
            "FINDINGS:\n\n\nIMPRESSION:\n"
        )

    def bodies(self) -> Iterator[Body]:
        """In the order of the text. Words above the first heading count as findings."""
        headings = list(HEADING.finditer(self.text))
        ends = [*(match.start() for match in headings), len(self.text)]
        if self.text[: ends[0]].strip():
            yield Body(Heading.FINDINGS, 0, ends[0])
        for match, end in zip(headings, ends[1:], strict=True):
            yield Body(Heading(match[1].lower()), match.end(), end)

    def end_of(self, body: Body) -> int:
        """Where the next words of a section would be typed."""
        text = self.text[body.start : body.end]
        if not text.strip() and text.startswith("\n") and body.heading in INTERPRETATION:
            return body.start + 1 if text != "\n" or body.end == len(self.text) else body.start
        return body.start + len(text.rstrip("\n"))

    def section(self, heading: Heading) -> str:
        texts = (self.text[b.start : b.end].strip() for b in self.bodies() if b.heading is heading)
        return "\n".join(filter(None, texts))


def _technique(study: Study) -> str:
    """Only what the header says: nothing at all unless it names the view of every image."""
    positions = [image.view_position.upper() for image in study.images]
    if not positions or not all(position in VIEW_NAMES for position in positions):
        return ""
    views = sorted({VIEW_NAMES[position] for position in positions})
    descriptions = " ".join([study.description, *(image.description for image in study.images)])
    portable = "portable " if "portable" in descriptions.lower() else ""
    text = f"{portable}{' and '.join(views)} {'views' if len(views) > 1 else 'view'}."
    return text[0].upper() + text[1:]
