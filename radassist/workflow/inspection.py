"""What the reader is asking about, and the model's evidence for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from radassist.drafting.draft import Finding, Heatmap
from radassist.language.slots import Role
from radassist.language.tags import TAGS, State
from radassist.reporting.passages import Passage


@dataclass(frozen=True)
class Inspection:
    caption: str = ""
    """Says whose heatmap this is, or why there is none."""
    heatmap: Heatmap | None = None
    tag_attention: Mapping[str, float] = field(default_factory=dict)
    tag: str | None = None
    """Set when the reader chose a tag, not a sentence."""


def inspect_finding(finding: Finding) -> Inspection:
    label = TAGS[finding.tag].label
    if finding.state is State.UNCHECKED:
        return Inspection(f"{label}: not checked by the model", tag=finding.tag)
    return Inspection(f"Region heatmap: {label}", finding.heatmap, tag=finding.tag)


def inspect_passage(passage: Passage, findings: Sequence[Finding]) -> Inspection:
    """A sentence's attention belongs to the model's exact words, so an edit gives it up."""
    sentence = passage.untouched
    if sentence and sentence.heatmap:
        unchecked = " (not checked by the model)" if passage.role is Role.ROUTINE else ""
        caption = f"Sentence attention{unchecked}: {sentence.text}"
        return Inspection(caption, sentence.heatmap, sentence.tag_attention)
    named = [finding for finding in findings if finding.tag in passage.tags(passage.role)]
    if not named:
        return Inspection()
    region = inspect_finding(max(named, key=lambda finding: finding.probability))
    return Inspection(region.caption, region.heatmap)
