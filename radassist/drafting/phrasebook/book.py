"""A site's own sentences, and where in a plan each may stand."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from radassist.drafting.phrasebook.vetting import WORD, Normal, Unfit, vet
from radassist.drafting.phrasebook.vocabulary import VERBS
from radassist.language.slots import Assessment, Role, Section, Slot, Style, Topic
from radassist.language.tags import TAGS, State
from radassist.versioned import read_versioned

FORMAT = 1
PHRASEBOOK = "phrasebook.json"


class Phrase(Struct, frozen=True):
    text: str
    section: Section
    routine: bool = False
    """So many reports have it that a draft should too, even where the plan could do without."""


class StoredPhrases(Struct, frozen=True):
    format: int
    phrases: tuple[Phrase, ...]


class Phrasebook:
    def __init__(self, phrases: Sequence[Phrase] = ()) -> None:
        """The preferred first. Each is vetted here, since a file may have come from anywhere."""
        self._meanings: dict[Phrase, Slot | Normal] = {}
        for phrase in phrases:
            with suppress(Unfit):
                self._meanings[phrase] = vet(phrase.text, phrase.section)
        self.phrases = tuple(self._meanings)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """From a model's folder. A model that no site has tuned has an empty one."""
        path = folder / PHRASEBOOK
        if not path.exists():
            return cls()
        return cls(read_versioned(path, StoredPhrases, FORMAT).phrases)

    def write(self, folder: Path) -> None:
        stored = msgspec.json.encode(StoredPhrases(FORMAT, self.phrases))
        (folder / PHRASEBOOK).write_bytes(msgspec.json.format(stored) + b"\n")

    def arrange(
        self, slots: Sequence[Slot], findings: Sequence[Assessment], style: Style = Style.PROSE
    ) -> list[Slot]:
        """The same plan, with the site's sentence in each slot that it has one for.

        One sentence may take the place of several slots, or of part of one.
        """
        states = dict.fromkeys(TAGS, State.UNCHECKED) | {f.tag: f.state for f in findings}
        plan = list(slots)
        for phrase, meaning in self._meanings.items():
            if isinstance(meaning, Slot):
                plan = [replace(s, wording=phrase.text) if s == meaning else s for s in plan]
            elif _true(meaning, states) and _suits(phrase, meaning, style):
                plan = _place(phrase, meaning, plan, states)
        return plan


def _true(normal: Normal, states: Mapping[str, State]) -> bool:
    raised = {tag for tag, state in states.items() if state in (State.PRESENT, State.UNSURE)}
    absent = all(states[tag] is State.ABSENT for tag in normal.named)
    return absent and raised.isdisjoint(normal.denied | normal.contradicted_by)


def _suits(phrase: Phrase, normal: Normal, style: Style) -> bool:
    """A reader's choice of style outranks the site's habit."""
    if style is Style.PROSE or phrase.section is Section.IMPRESSION:
        return True
    organs = {TAGS[tag].organ for tag in normal.denied}
    organs |= {
        Slot(section=phrase.section, role=Role.ROUTINE, topic=topic).organ
        for topic in {Topic.MEDIASTINUM, Topic.BONES}.intersection(normal.topics)
    }
    terse = VERBS.isdisjoint(WORD.findall(phrase.text.lower()))
    return terse and (style is Style.CONCISE or len(organs) == 1)


def _place(
    phrase: Phrase, normal: Normal, plan: list[Slot], states: Mapping[str, State]
) -> list[Slot]:
    """The plan with the sentence in it; or unchanged, if that would add to it or repeat it."""
    section = [slot for slot in plan if slot.section is phrase.section]
    free = [slot for slot in section if not slot.wording and not slot.fixed]
    whole = [slot for slot in free if slot.topic in normal.topics]
    in_part = [s for s in free if s.topic is Topic.NEGATIVES and normal.named.intersection(s.tags)]
    said = (vet(slot.wording, slot.section) for slot in section if slot.wording)
    if any(isinstance(other, Normal) and other.named & normal.named for other in said):
        return plan
    if len(whole) < len(normal.topics) or not (whole or in_part or phrase.routine):
        return plan

    tags = tuple(tag for tag in TAGS if tag in normal.denied and states[tag] is State.ABSENT)
    worded = Slot(
        section=phrase.section,
        role=Role.DENY if tags else Role.ROUTINE,
        topic=next(iter(normal.topics), Topic.NEGATIVES),
        tags=tags,
        optional=not phrase.routine and all(slot.optional for slot in whole + in_part),
        wording=phrase.text,
    )
    if not whole + in_part:
        kin = [n for n, slot in enumerate(plan) if slot in section and slot.organ is worded.organ]
        return [*plan[: kin[-1] + 1], worded, *plan[kin[-1] + 1 :]] if kin else plan
    first = min(whole + in_part, key=plan.index)
    arranged = []
    for slot in plan:
        if slot == first:
            arranged.append(worded)
        if slot in in_part and (rest := tuple(t for t in slot.tags if t not in normal.named)):
            arranged.append(replace(slot, tags=rest))
        elif slot not in whole + in_part:
            arranged.append(slot)
    return arranged
