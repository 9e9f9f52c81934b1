"""Plan, word, check: from findings to sentences that say exactly what the findings say."""

from collections.abc import Collection, Sequence

from radassist.drafting.checking import choose
from radassist.drafting.draft import Finding, Sentence
from radassist.drafting.drafter import Drafter, Opening
from radassist.drafting.perception import Percept
from radassist.language.slots import Slot
from radassist.language.wording import plain_sentence


def write_sentences(
    drafter: Drafter,
    percepts: Sequence[Percept],
    findings: Sequence[Finding],
    slots: Sequence[Slot],
    kept: Collection[Sentence] = (),
) -> tuple[Sentence, ...]:
    """A sentence for each slot, but for optional ones after the drafter has stopped.

    A sentence in `kept` stays as it is wherever its slot is still planned.
    """
    written = {sentence.slot: sentence for sentence in kept if sentence.slot in slots}
    by_image = {percept.image: percept for percept in percepts}
    contexts = {image: drafter.look(percept) for image, percept in by_image.items()}
    source = {finding.tag: finding.heatmap.image for finding in findings}

    openings: dict[int, dict[Slot, Opening]] = {}
    before = None
    for slot in slots:
        if slot.optional and slot not in written and before and before.last:
            continue
        image = source[slot.tags[0]] if slot.tags else percepts[0].image
        before = drafter.begin(contexts[image], slot, before)
        if slot not in written:
            openings.setdefault(image, {})[slot] = before

    for image, opened in openings.items():
        proposals = drafter.propose(contexts[image], list(opened.values()))
        for slot, wordings in zip(opened, proposals, strict=True):
            # A slot's plain wording is reserved, so that it can always fall back on it.
            taken = {sentence.text for sentence in written.values()}
            taken |= {plain_sentence(other) for other in slots if other != slot}
            written[slot] = choose(slot, wordings, taken, by_image[image])
    return tuple(written[slot] for slot in slots if slot in written)
