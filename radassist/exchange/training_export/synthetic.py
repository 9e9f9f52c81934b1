"""Reports written again from their findings alone, and a measure of what survives of the old."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from radassist.language.phrases import phrases
from radassist.language.plan import finding_slot, plan_report
from radassist.language.slots import Assessment, Role, Section
from radassist.language.tags import State
from radassist.language.wording import as_sentence, plain_sentence
from radassist.records.corrections.cases import CaseSentence, TrainingCase
from radassist.reporting.corrections import Fate

GRAM = 4
Gram = tuple[str, ...]


def regenerated(case: TrainingCase) -> TrainingCase:
    """In the project's plain wording. It says nothing that the report did not."""
    said = [Assessment(tag=t, state=e.state, side=e.side) for t, e in case.evidence.items()]
    hedged = [one for one in said if one.state is State.UNSURE]
    texts = [
        (slot.section, plain_sentence(slot))
        for slot in plan_report(said)
        if slot.role is Role.ASSERT
        or (slot.role is Role.DENY and not (hedged and slot.section is Section.IMPRESSION))
    ]
    texts += [
        (section, as_sentence(f"possible {next(phrases(finding_slot(one, section))).bare}"))
        for one in hedged
        for section in Section
    ]
    sentences = tuple(
        CaseSentence(section=section, text=text, fate=Fate.ADDED)
        for section in Section
        for where, text in texts
        if where is section
    )
    return replace(case, sentences=sentences, synthetic=True)


class RareGrams:
    """Runs of four words that readers typed for one patient only, and so might point to them."""

    def __init__(self) -> None:
        self._patients = defaultdict[Gram, set[str]](set)
        self._exported: set[Gram] = set()

    def add(self, signed: TrainingCase, exported: TrainingCase) -> None:
        for gram in _grams(s.text for s in signed.sentences if s.fate is not Fate.KEPT):
            if len(self._patients[gram]) < 2:
                self._patients[gram].add(signed.patient)
        self._exported.update(_grams(sentence.text for sentence in exported.sentences))

    def counts(self) -> tuple[int, int]:
        """How many there are, and how many of them are anywhere in the export."""
        rare = {gram for gram, patients in self._patients.items() if len(patients) == 1}
        return len(rare), len(rare & self._exported)


def _grams(sentences: Iterable[str]) -> Iterator[Gram]:
    for sentence in sentences:
        words = re.findall(r"\w+", sentence.casefold())
        yield from (tuple(words[at : at + GRAM]) for at in range(len(words) - GRAM + 1))
