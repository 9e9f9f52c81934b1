"""Let a drafter write while it trains: by chance, or greedily, for many images at once."""

from collections.abc import Sequence

import torch
from torch import Tensor

from radassist.drafting.decoding import END, MAX_FREE_SENTENCES
from radassist.language.slots import Slot
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.drafters.scripts import Line, Script, token_limit
from radassist.learning.networks.drafters.parts import Context
from radassist.learning.optimising import DEVICE

Plan = Sequence[Slot | None]


def free_plan(pupil: Pupil) -> Plan:
    return [None] * (1 if pupil.network.flat else MAX_FREE_SENTENCES)


@torch.no_grad()
def roll_out(
    pupil: Pupil, context: Context, plans: Sequence[tuple[int, Plan]], *, greedy: bool
) -> list[Script]:
    """A script for each plan, given its row of `context`."""
    images = torch.tensor([row for row, _ in plans], device=DEVICE)
    carry = torch.zeros(len(plans), pupil.network.carry_width, device=DEVICE)
    left = [list(plan) for _, plan in plans]
    opened, states = [], []
    while going := [n for n, slots in enumerate(left) if slots]:
        slots = [left[n].pop(0) for n in going]
        own = (values[images[going]] for values in context)
        state, onward, stop = pupil.network.begin(*own, pupil.vectors(slots), carry[going])
        carry[going] = onward
        states.append(state)
        lasts = stop > 0 if greedy else stop.sigmoid().bernoulli().bool()
        for n, slot, last in zip(going, slots, lasts.tolist(), strict=True):
            opened.append((n, slot, last))
            while last and left[n] and ((following := left[n][0]) is None or following.optional):
                left[n].pop(0)

    rows = images[[n for n, _, _ in opened]]
    longest = max(token_limit(slot, flat=pupil.network.flat) for _, slot, _ in opened)
    spelt = spell_out(pupil, torch.cat(states), context, rows, longest, greedy)
    scripts: list[list[Line]] = [[] for _ in plans]
    for (n, slot, last), text in zip(opened, pupil.tokenizer.decode_batch(spelt), strict=True):
        scripts[n].append(Line(slot, "" if slot and slot.fixed else text.strip(), last))
    return list(scripts)


def spell_out(
    pupil: Pupil, state: Tensor, context: Context, rows: Tensor, longest: int, greedy: bool
) -> list[list[int]]:
    spelt = torch.full((len(state), longest), END, device=DEVICE)
    going = torch.arange(len(state), device=DEVICE)
    for place in range(1, longest):
        given = spelt[going, place - 1, None]
        logits, state, _ = pupil.network.step.read(state, given, context, rows[going])
        odds = logits[:, 0].softmax(dim=-1)
        # One draw for each sentence; `multinomial` would make one for every token it knows.
        drawn = (odds.cumsum(dim=-1)[:, :-1] < torch.rand_like(odds[:, :1])).sum(dim=-1)
        spelt[going, place] = token = odds.argmax(dim=-1) if greedy else drawn
        going, state = going[token != END], state[token != END]
        if not len(going):
            break
    return [[token for token in row if token != END] for row in spelt.tolist()]
