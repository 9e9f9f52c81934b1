"""What the reader did to a draft: each sentence's fate."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from radassist.drafting.draft import Draft, Sentence
from radassist.language.slots import Section
from radassist.reporting.passages import match_passages
from radassist.reporting.report import Heading, Report


class Fate(StrEnum):
    KEPT = "kept"
    EDITED = "edited"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True)
class SentenceChange:
    heading: Heading
    fate: Fate
    before: str | None
    """The model's words."""
    after: str | None
    """The report's."""
    redrafted: bool = False
    """The model wrote `before` after the reader had set a finding or changed the style."""


def sentence_changes(
    report: Report, written: Sequence[Sentence], draft: Draft | None
) -> list[SentenceChange]:
    """The report's sentences in their order, then the draft's that are gone."""
    passages = match_passages(report, written)
    drafted = [s for s in draft.sentences if s in written] if draft else []
    first = {(sentence.slot.section, sentence.text) for sentence in drafted}
    sources = {(p.source.slot.section, p.source.text) for p in passages if p.source}
    present = [
        SentenceChange(
            passage.heading,
            Fate(passage.origin),
            passage.source.text if passage.source else None,
            passage.text,
            bool(passage.source) and not _among(passage.source, first),
        )
        for passage in passages
    ]
    gone = [sentence for sentence in drafted if not _among(sentence, sources)]
    return present + [
        SentenceChange(Heading(s.slot.section), Fate.REMOVED, s.text, None) for s in gone
    ]


def _among(sentence: Sentence | None, texts: set[tuple[Section, str]]) -> bool:
    return sentence is not None and (sentence.slot.section, sentence.text) in texts
