"""What the reader is asking about, and the model's evidence for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from radassist.drafting.draft import Finding, Heatmap
from radassist.language.slots import Role
from radassist.language.tags import TAGS, State
from radassist.reporting.passages import Passage

LEAST_LEVEL_FOUND = 0.2
"""On the heatmaps' scale: twice an even spread of attention."""


@dataclass(frozen=True)
class Inspection:
    caption: str = ""
    """Says whose heatmap this is, or why there is none."""
    heatmap: Heatmap | None = None
    tag_attention: Mapping[str, float] = field(default_factory=dict)
    tag: str | None = None
    """Set when the reader chose a tag, not a sentence."""
    subject: str | None = None
    """The finding whose box may be shown and drawn."""


def inspect_finding(finding: Finding) -> Inspection:
    tag, label = finding.tag, TAGS[finding.tag].label
    if finding.state is State.UNCHECKED:
        return Inspection(f"{label}: not checked by the model", tag=tag, subject=tag)
    return Inspection(f"Region heatmap: {label}", finding.heatmap, tag=tag, subject=tag)


def inspect_passage(passage: Passage, findings: Sequence[Finding]) -> Inspection:
    """A sentence's attention belongs to the model's exact words, so an edit gives it up."""
    tags = passage.tags(passage.role)
    named = [finding for finding in findings if finding.tag in tags]
    leading = max(
        named, key=lambda f: (f.state is not State.UNCHECKED, f.probability), default=None
    )
    subject = leading.tag if leading else next(iter(tags), None)
    if passage.role not in (Role.ASSERT, Role.CONFIRM):
        subject = None

    sentence = passage.untouched
    if sentence and sentence.heatmap:
        unchecked = " (not checked by the model)" if passage.role is Role.ROUTINE else ""
        caption = f"Sentence attention{unchecked}: {sentence.text}"
        return Inspection(caption, sentence.heatmap, sentence.tag_attention, subject=subject)
    region = inspect_finding(leading) if leading else Inspection()
    return replace(region, tag=None, subject=subject)


def passages_at(
    passages: Sequence[Passage], findings: Sequence[Finding], image: int, x: float, y: float
) -> list[Passage]:
    """Those whose heatmap shows at this fraction of a stored image.

    Findings and questions come before normal statements, then the strongest first.
    """
    found = []
    for passage in passages:
        heatmap = inspect_passage(passage, findings).heatmap
        if heatmap and heatmap.image == image and 0 <= x < 1 and 0 <= y < 1:
            levels = heatmap.levels
            level = levels[int(y * len(levels)), int(x * len(levels))]
            if level >= LEAST_LEVEL_FOUND:
                found.append((passage.role in (Role.ASSERT, Role.CONFIRM), level, passage))
    return [each[2] for each in sorted(found, key=lambda each: each[:2], reverse=True)]
