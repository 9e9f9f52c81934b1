"""The check: which of the drafter's wordings may stand in a slot."""

from collections.abc import Sequence

from radassist.drafting.draft import Sentence
from radassist.drafting.drafter import Wording
from radassist.drafting.perception import Percept
from radassist.language.check import fits
from radassist.language.slots import Slot
from radassist.language.wording import plain_sentence


def choose(slot: Slot, wordings: Sequence[Wording], taken: set[str], percept: Percept) -> Sentence:
    """The site's own sentence; else the best that passes and is not `taken`; else the plain one."""
    free = not slot.fixed and not slot.wording
    passing = (w for w in wordings if free and w.text not in taken and fits(w.text, slot))
    passed = next(passing, None)
    attended = passed or wordings[0]
    return Sentence(
        text=passed.text if passed else plain_sentence(slot),
        slot=slot,
        heatmap=percept.heatmap(attended.regions),
        tag_attention=attended.tags,
        plain=passed is None and not slot.wording,
    )
