"""Whether new wording comes closer to the signed text of patients that it has not seen."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from radassist.drafting.draft import Finding
from radassist.drafting.phrasebook.book import Phrasebook
from radassist.drafting.writing import write_sentences
from radassist.language.plan import plan_report
from radassist.language.slots import Section
from radassist.language.tags import State
from radassist.learning.finetuning.sight import CachingModel, Sighting
from radassist.learning.finetuning.wording import KEPT_WEIGHT, MIN_PATIENTS
from radassist.records.tuning import Part
from radassist.reporting.corrections import Fate

MOST_DRAFTS = 100


def judge_wording(
    model: CachingModel, new: Phrasebook, active: Phrasebook, sightings: Sequence[Sighting]
) -> Part:
    """One model words each report's own findings with both, so that only the wording differs."""
    sightings = [s for s in sightings if not s.case.synthetic][-MOST_DRAFTS:]
    if not sightings:
        return Part(False, "No held-out report is in the site's own words.")
    if new.phrases == active.phrases:
        return Part(False, f"No new sentence that a draft may use has {MIN_PATIENTS} patients.")
    untouched = [all(s.fate is Fate.KEPT for s in seen.case.sentences) for seen in sightings]
    weights = np.where(untouched, KEPT_WEIGHT, 1)
    now, before = (
        np.average([likeness(model, book, seen) for seen in sightings], weights=weights)
        for book in (new, active)
    )
    reason = f"Drafts match the signed text {now:.1%} with it, and {before:.1%} with the active."
    return Part(bool(now >= before), reason)


def likeness(model: CachingModel, phrasebook: Phrasebook, sighting: Sighting) -> float:
    """The share of word pairs that the draft and the signed report have in common (Dice)."""

    def as_signed(finding: Finding) -> Finding:
        said = sighting.case.evidence.get(finding.tag)
        if said and said.state is not State.ABSENT:
            return replace(finding, state=said.state, side=said.side, zone=None)
        state = State.UNCHECKED if finding.tag in model.unchecked else State.ABSENT
        return replace(finding, state=state, side=None, zone=None)

    percept = model.see(sighting.image)
    findings = [as_signed(finding) for finding in model.perception.find([percept])]
    slots = plan_report(findings, anteroposterior=percept.anteroposterior)
    slots = phrasebook.arrange(slots, findings)
    sentences = write_sentences(model.drafter, [percept], findings, slots)
    drafted = word_pairs((s.slot.section, s.text) for s in sentences)
    signed = word_pairs((s.section, s.text) for s in sighting.case.sentences)
    return 2 * (drafted & signed).total() / max(1, drafted.total() + signed.total())


def word_pairs(sentences: Iterable[tuple[Section, str]]) -> Counter[tuple[str, ...]]:
    return Counter(
        (section, *pair)
        for section, text in sentences
        for pair in pairwise(["", *re.findall(r"\w+", text.lower()), ""])
    )
