"""The rest of a sentence that the reader has begun, for this image."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from radassist.drafting.draft import Draft
from radassist.drafting.drafter import Drafter
from radassist.drafting.perception import Percept
from radassist.language.check import fits
from radassist.language.labeller import label_sentence
from radassist.language.phrases import SEVERITY_WORDS, statements
from radassist.language.plan import finding_slot, plan_report
from radassist.language.slots import Assessment, Section, Slot, Zone
from radassist.language.tags import TAGS, Side, State
from radassist.language.wording import as_sentence

CONFIDENT = 0.7
"""The share of the matching sentences' weight that must agree on each offered word."""
MIN_TYPED = 3
SEVERITY = re.compile(rf"\b(?:{'|'.join(sorted(SEVERITY_WORDS))}) ")
WORD = re.compile(r"\W*\w+|\W+")


@dataclass(frozen=True)
class Candidate:
    text: str
    slot: Slot
    weight: float
    planned: bool
    """The draft's findings support it. Otherwise the reader has to have begun naming it."""


def gather_candidates(drafter: Drafter, percept: Percept, draft: Draft) -> list[Candidate]:
    plan = plan_report(draft.findings, anteroposterior=draft.anteroposterior)
    slots = [slot for slot in plan if not slot.fixed]
    context = drafter.look(percept)
    openings = [drafter.begin(context, slot, None) for slot in slots]
    proposals = drafter.propose(context, openings) if slots else []
    candidates = [
        Candidate(wording.text, slot, 0.5**rank, planned=True)
        for slot, wordings in zip(slots, proposals, strict=True)
        for rank, wording in enumerate(wordings)
        if fits(wording.text, slot)
    ]
    for finding in draft.findings:
        candidates += [
            Candidate(as_sentence(words), slot, weight, planned=slot in slots)
            for slot in placements(finding.tag)
            for rank, words in enumerate(statements(slot))
            for weight in [0.1 * finding.probability * 0.5**rank]
        ]
    return candidates


def placements(tag: str) -> Iterator[Slot]:
    for side in (None, *Side) if TAGS[tag].sided else (None,):
        for zone in (None, *Zone) if side and TAGS[tag].zoned else (None,):
            assessment = Assessment(tag=tag, state=State.PRESENT, side=side, zone=zone)
            yield from (finding_slot(assessment, section) for section in Section)


def complete(candidates: Sequence[Candidate], typed: str) -> str | None:
    """As many words as the candidates agree on, or None until the reader has typed more."""
    # The candidates have no words for severity, which only the reader may give.
    start = SEVERITY.sub("", typed.lstrip().lower())
    if len(start) < MIN_TYPED:
        return None
    rests = [
        (WORD.findall(c.text[len(start) :]), c.weight)
        for c in candidates
        if c.text.lower().startswith(start) and (c.planned or begun(c, start))
    ]
    total, offered = sum(weight for _, weight in rests), ""
    while rests := [(words, weight) for words, weight in rests if words]:
        weights: dict[str, float] = defaultdict(float)
        for words, weight in rests:
            weights[words[0]] += weight
        word = max(weights, key=weights.__getitem__)
        if weights[word] < CONFIDENT * total:
            break
        offered += word
        rests = [(words[1:], weight) for words, weight in rests if words[0] == word]
    return offered if offered.strip(" .") else None


def begun(candidate: Candidate, start: str) -> bool:
    """Whether the typed words give the place and start on the finding's name."""
    slot, rest = candidate.slot, WORD.findall(candidate.text[len(start) :])
    inside_word = re.search(r"\w\w$", start) and rest and rest[0][0].isalpha()
    reading = label_sentence(start + "".join(rest[:2] if inside_word else []))
    sides_typed = slot.side is None or slot.side in start.replace("both", Side.BILATERAL)
    zones = {mention.zone for mention in label_sentence(f"{start} opacity").mentions}
    return slot.tags[0] in reading.asserted and sides_typed and slot.zone in {None, *zones}
