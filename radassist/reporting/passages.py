"""The sentences of a report, each matched to the drafted sentence that it came from.

The match depends on the text alone, not on how it was reached, so it survives undo, paste and a
restart.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import StrEnum
from functools import lru_cache

from radassist.drafting.draft import Sentence
from radassist.language.labeller import Certainty, label_sentence
from radassist.language.sentences import sentence_spans
from radassist.language.slots import Assessment, Role
from radassist.language.tags import State
from radassist.reporting.report import INTERPRETATION, ORGAN_LABEL, Heading, Report

LEAST_LIKENESS = 0.5
"""The share of words that an edited sentence has in common with its source."""

LINE = re.compile(r"[^\n]+")
WORD = re.compile(r"\w+")
QUESTION = re.compile(r"\?|^(?:is|are) there\b", re.IGNORECASE)
"""One that has lost its question mark is still no statement."""
_STATES = {Role.ASSERT: State.PRESENT, Role.CONFIRM: State.UNSURE, Role.DENY: State.ABSENT}


class Origin(StrEnum):
    KEPT = "kept"
    EDITED = "edited"
    ADDED = "added"


@dataclass(frozen=True)
class Passage:
    """One sentence of the findings or the impression, as it stands now."""

    heading: Heading
    start: int
    text: str
    origin: Origin = Origin.ADDED
    source: Sentence | None = field(default=None, hash=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> tuple[Heading, str]:
        return self.heading, self.text

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def untouched(self) -> Sentence | None:
        """The model's sentence, if the reader has not changed a character of it."""
        return self.source if self.origin is Origin.KEPT else None

    @property
    def role(self) -> Role | None:
        """None for a sentence of the reader's that is about no tag."""
        if self.untouched:
            return self.untouched.slot.role
        if QUESTION.search(self.text):
            return Role.CONFIRM
        return next(iter(_read(self.text)), None)

    def tags(self, role: Role | None) -> tuple[str, ...]:
        """The tags that it asserts, asks about or denies. A reader's sentence may do several."""
        if self.untouched:
            return self.untouched.slot.tags if role is self.role else ()
        said = _read(self.text)
        if self.role is Role.CONFIRM:
            return sum(said.values(), ()) if role is Role.CONFIRM else ()
        return said.get(role, ()) if role else ()

    @property
    def assessments(self) -> tuple[Assessment, ...]:
        """What it says of each tag, and where. It may deny on one side and state on the other."""
        if sentence := self.untouched:
            slot = sentence.slot
            place = Assessment(
                tag="", state=State.ABSENT, side=slot.side, zone=slot.zone, severity=slot.severity
            )
            return tuple(replace(place, tag=tag, state=_STATES[slot.role]) for tag in slot.tags)
        held = State.UNSURE if self.role is Role.CONFIRM else State.PRESENT
        return tuple(
            Assessment(
                tag=mention.tag,
                state=State.ABSENT if mention.certainty is Certainty.DENIED else held,
                side=mention.side,
                zone=mention.zone,
            )
            for mention in label_sentence(self.text).mentions
        )


def match_passages(
    report: Report, written: Sequence[Sentence], claimed: Collection[tuple[Heading, str]] = ()
) -> tuple[Passage, ...]:
    """`written` is every sentence that the model has put in this report, oldest first.

    `claimed` are the reader's own, though the model has written the same.
    """
    passages = list(_split(report))
    unused = {(Heading(sentence.slot.section), sentence.text): sentence for sentence in written}
    for index, passage in enumerate(passages):
        if passage.key not in claimed and (source := unused.pop(passage.key, None)):
            passages[index] = replace(passage, origin=Origin.KEPT, source=source)

    pairs = [
        (_likeness(passage.text, text), index, (heading, text))
        for index, passage in enumerate(passages)
        for heading, text in unused
        if passage.source is None and heading is passage.heading
    ]
    for likeness, index, key in sorted(pairs, reverse=True):
        if likeness >= LEAST_LIKENESS and key in unused and passages[index].source is None:
            passages[index] = replace(passages[index], origin=Origin.EDITED, source=unused.pop(key))
    return tuple(passages)


def _split(report: Report) -> Iterator[Passage]:
    for body in report.bodies():
        if body.heading in INTERPRETATION:
            for line in LINE.finditer(report.text, body.start, body.end):
                label = ORGAN_LABEL.match(line[0])
                words = line[0][label.end() :] if label else line[0]
                for start, end in sentence_spans(words):
                    yield Passage(body.heading, line.end() - len(words) + start, words[start:end])


@lru_cache(maxsize=1024)
def _read(text: str) -> dict[Role, tuple[str, ...]]:
    """A finding that the reader hedges ("possible effusion") is still abnormal."""
    labels = label_sentence(text)
    said = {Role.ASSERT: {*labels.asserted, *labels.uncertain}, Role.DENY: {*labels.denied}}
    return {role: tuple(sorted(tags)) for role, tags in said.items() if tags}


@lru_cache(maxsize=4096)
def _likeness(text: str, other: str) -> float:
    return SequenceMatcher(None, WORD.findall(text.lower()), WORD.findall(other.lower())).ratio()
