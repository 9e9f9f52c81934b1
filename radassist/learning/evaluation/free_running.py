"""A drafter without the plan and the check, as its paper scores it. The app never runs it so."""

import numpy as np

from radassist.drafting.decoding import END, MAX_FREE_SENTENCES, log_softmax
from radassist.drafting.drafter import Drafter, Opening
from radassist.drafting.runtime import Array
from radassist.learning.drafters.scripts import Script, spell, token_limit


def is_flat(drafter: Drafter) -> bool:
    return drafter.metadata["runs_free_by"] == "report"


def write_freely(drafter: Drafter, context: dict[str, Array]) -> str:
    openings = [drafter.begin(context, None, None)]
    while not (is_flat(drafter) or openings[-1].last or len(openings) == MAX_FREE_SENTENCES):
        openings.append(drafter.begin(context, None, openings[-1]))
    proposals = drafter.propose(context, openings, token_limit(None, flat=is_flat(drafter)))
    return " ".join(wordings[0].text for wordings in proposals)


def surprise(drafter: Drafter, context: dict[str, Array], script: Script) -> float:
    """Minus the log likelihood of the script's words."""
    openings: list[Opening] = []
    for line in script:
        openings.append(drafter.begin(context, line.slot, openings[-1] if openings else None))
    spelt = [[END, *spell(line, drafter.tokenizer, flat=is_flat(drafter))] for line in script]
    state, total = np.concatenate([opening.state for opening in openings]), 0.0
    for place in range(max(map(len, spelt)) - 1):
        state = state[[len(tokens) > place + 1 for tokens in spelt]]
        spelt = [tokens for tokens in spelt if len(tokens) > place + 1]
        given, wanted = np.array([tokens[place : place + 2] for tokens in spelt]).T
        logits, state, _ = drafter.step(context, state, given)
        total -= float(log_softmax(logits)[np.arange(len(wanted)), wanted].sum())
    return total
