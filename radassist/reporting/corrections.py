"""What the reader did to a draft: each sentence's fate, and each finding that changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from radassist.drafting.draft import Draft, Sentence
from radassist.language.slots import Assessment, Section
from radassist.language.tags import State
from radassist.reporting.findings import findings_as_reported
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


@dataclass(frozen=True)
class FindingChange:
    before: Assessment
    after: Assessment
    mentioned: bool
    """False where the reader only took the model's sentence out, and said nothing instead."""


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


def finding_changes(
    report: Report, written: Sequence[Sentence], answers: Mapping[str, State], draft: Draft | None
) -> list[FindingChange]:
    """Each finding whose state or side is not the model's, or that the report has dropped."""
    if draft is None:
        return []
    passages = match_passages(report, written)
    spoken = {said.tag for passage in passages for said in passage.assessments} | set(answers)
    raised = {tag for s in draft.sentences if s.abnormal or s.confirm for tag in s.slot.tags}
    reported = findings_as_reported(draft.findings, answers, passages)
    changes = []
    for before, after in zip(map(_plain, draft.findings), map(_plain, reported), strict=True):
        if before.tag in raised - spoken:
            changes.append(
                FindingChange(before, Assessment(tag=before.tag, state=State.ABSENT), False)
            )
        elif (before.state, before.side) != (after.state, after.side):
            changes.append(FindingChange(before, after, True))
    return changes


def _among(sentence: Sentence | None, texts: set[tuple[Section, str]]) -> bool:
    return sentence is not None and (sentence.slot.section, sentence.text) in texts


def _plain(finding: Assessment) -> Assessment:
    return Assessment(
        tag=finding.tag,
        state=finding.state,
        side=finding.side,
        zone=finding.zone,
        severity=finding.severity,
    )
