"""How a signed report differs from its draft, sentence by sentence and finding by finding."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from radassist.drafting.draft import Sentence
from radassist.language.labeller import label_report
from radassist.language.slots import Assessment, Role
from radassist.language.tags import TAGS, Side, State
from radassist.records.entries import SignedReport
from radassist.reporting.corrections import Fate, SentenceChange, sentence_changes
from radassist.reporting.passages import match_passages

ROLE_STATES = {Role.DENY: State.ABSENT, Role.CONFIRM: State.UNSURE, Role.ASSERT: State.PRESENT}
"""The weakest first."""


class Basis(StrEnum):
    """What a label rests on, the weakest first."""

    ACCEPTED = "accepted"
    """The reader left the draft's sentence as it was."""
    WRITTEN = "written"
    """The reader's own words, where the draft agreed or there was none."""
    CORRECTED = "corrected"
    """The reader overruled the draft, or settled its question."""


class Mistake(StrEnum):
    MISSED = "missed"
    OVERCALLED = "overcalled"
    WRONG_SIDE = "wrong side"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a signed report holds about one tag."""

    state: State
    """Present, absent, or unsure where the reader hedged."""
    basis: Basis
    side: Side | None = None
    mistake: Mistake | None = None
    """Of the draft."""


@dataclass(frozen=True)
class Changes:
    sentences: tuple[SentenceChange, ...]
    evidence: dict[str, Evidence]
    """A tag that is left out was not mentioned, which is not to say that it is absent."""
    questions: tuple[str, ...] = ()
    """Those of the draft."""

    def count(self, fate: Fate) -> int:
        """A redraft earns the model nothing, and a question is meant to go."""
        return sum(
            s.fate is fate and not s.redrafted and s.before not in self.questions
            for s in self.sentences
        )


def changes_in(signed: SignedReport) -> Changes:
    drafted = [s for s in signed.draft.sentences if s in signed.written] if signed.draft else []
    return Changes(
        sentences=tuple(sentence_changes(signed.report, signed.written, signed.draft)),
        evidence=dict(_evidence(signed, drafted)),
        questions=tuple(sentence.text for sentence in drafted if sentence.confirm),
    )


def _evidence(signed: SignedReport, drafted: list[Sentence]) -> Iterator[tuple[str, Evidence]]:
    passages = match_passages(signed.report, signed.written)
    typed = label_report("\n".join(p.text for p in passages if not p.untouched))
    left = _said([p.untouched for p in passages if p.untouched])
    first = _said(drafted)
    for tag in TAGS:
        before = first.get(tag)
        said = [assessment for source in (typed, left) if (assessment := source.get(tag))]
        if tag in typed and tag in left and left[tag].state is not State.PRESENT:
            # The reader's words outweigh a denial or a question that they forgot to delete.
            said.pop()
        if said:
            now = max(said, key=lambda one: list(ROLE_STATES.values()).index(one.state))
            if now.state is State.UNSURE and tag not in typed:
                continue
        elif signed.answers.get(tag) is State.ABSENT or (before and before.state is State.PRESENT):
            now = Assessment(tag=tag, state=State.ABSENT)
        else:
            continue
        mistake = _mistake(before, now) if drafted else None
        if mistake or tag in signed.answers or (before and before.state is not now.state):
            basis = Basis.CORRECTED
        else:
            basis = Basis.WRITTEN if tag in typed else Basis.ACCEPTED
        yield tag, Evidence(state=now.state, basis=basis, side=now.side, mistake=mistake)


def _said(sentences: list[Sentence]) -> dict[str, Assessment]:
    return {
        tag: Assessment(tag=tag, state=state, side=sentence.slot.side)
        for role, state in ROLE_STATES.items()
        for sentence in sentences
        if sentence.slot.role is role
        for tag in sentence.slot.tags
    }


def _mistake(before: Assessment | None, now: Assessment) -> Mistake | None:
    """A question is never a mistake, whichever way it is answered."""
    if before is None or before.state is State.ABSENT:
        return None if now.state is State.ABSENT else Mistake.MISSED
    if before.state is not State.PRESENT:
        return None
    if now.state is State.ABSENT:
        return Mistake.OVERCALLED
    return Mistake.WRONG_SIDE if before.side and now.side not in (None, before.side) else None
