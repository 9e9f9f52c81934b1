"""The findings as the report now has them. The text is the truth: undo and paste change both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from radassist.drafting.draft import Finding
from radassist.language.location import merge_sides, merge_zones
from radassist.language.slots import Assessment
from radassist.language.tags import State
from radassist.reporting.passages import Passage

_STRENGTH = (State.ABSENT, State.PRESENT, State.UNSURE)
"""An open question outweighs a statement, and a statement a denial."""


def assess(passages: Iterable[Passage]) -> dict[str, Assessment]:
    """What these sentences together say of each tag that they mention."""
    mentions = [mention for passage in passages for mention in passage.assessments]
    assessed = {}
    for tag in dict.fromkeys(mention.tag for mention in mentions):
        state = max((m.state for m in mentions if m.tag == tag), key=_STRENGTH.index)
        same = [m for m in mentions if m.tag == tag and m.state is state]
        assessed[tag] = Assessment(
            tag=tag,
            state=state,
            side=merge_sides(m.side for m in same),
            zone=merge_zones(m.zone for m in same),
            severity=next((m.severity for m in same if m.severity), None),
        )
    return assessed


def findings_as_reported(
    findings: Sequence[Finding], answers: Mapping[str, State], passages: Sequence[Passage]
) -> tuple[Finding, ...]:
    """The model's findings, overruled by the reader's answers, and both by what the text says.

    Deleting a sentence settles nothing: the finding keeps its state, and no redraft denies it.
    """
    said = assess(passages)
    return tuple(_reported(f, answers.get(f.tag), said.get(f.tag)) for f in findings)


def _reported(finding: Finding, answer: State | None, said: Assessment | None) -> Finding:
    state = said.state if said else answer or finding.state
    # "The lungs are clear" in the reader's words must not let the model deny what it cannot see.
    if finding.state is State.UNCHECKED and state is not State.PRESENT and answer is None:
        return finding
    finding = replace(finding, state=state, by_reader=answer is not None)
    if said is None or state is State.ABSENT:
        return finding
    return replace(finding, side=said.side, zone=said.zone, severity=said.severity)
