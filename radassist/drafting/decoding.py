"""The one beam search, for every drafter. It is deterministic."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from radassist.drafting.runtime import Array

END = 0
"""The token that both starts and ends a sentence."""
MAX_TOKENS = 32
MAX_FREE_SENTENCES = 8
MAX_REPORT_TOKENS = 80
"""Of a drafter that runs free and writes a whole report as one sequence."""

Step = Callable[[Array, Array], tuple[Array, Array, Array]]
"""(state, tokens) to (logits, state, attention), with one row for each hypothesis."""


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    score: float
    """The mean log probability of a token."""
    attention: Array
    """The mean over its tokens."""


def log_softmax(logits: Array) -> Array:
    shifted: Array = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def beam_search(
    step: Step, state: Array, beams: int, longest: int = MAX_TOKENS
) -> list[list[Hypothesis]]:
    """Hypotheses for each row of `state`, the best first. All rows are searched together."""
    results: list[list[Hypothesis]] = [[] for _ in state]
    owners = np.arange(len(state))
    tokens = np.full((len(state), 1), END)
    totals = np.zeros(len(state), dtype=np.float32)
    attended: Array = np.zeros((len(state), 1), dtype=np.float32)
    for length in range(1, longest + 1):
        logits, state, attention = step(state, tokens[:, -1])
        attended = attended + attention
        scores = totals[:, None] + log_softmax(logits)
        if length == longest:
            scores[:, END + 1 :] = -np.inf
        kept = []
        for owner in np.unique(owners):
            rows = np.flatnonzero(owners == owner)
            flat, room = scores[rows].ravel(), beams - len(results[owner])
            for choice in np.sort(np.argpartition(-flat, room - 1)[:room]):
                row, token = rows[choice // scores.shape[1]], choice % scores.shape[1]
                if token == END:
                    score, mean = float(flat[choice]) / length, attended[row] / length
                    results[owner].append(Hypothesis(tokens[row, 1:].tolist(), score, mean))
                else:
                    kept.append((row, token))
        if not kept:
            break
        parents, chosen = np.array(kept).T
        owners, state, attended = owners[parents], state[parents], attended[parents]
        totals, tokens = scores[parents, chosen], np.column_stack([tokens[parents], chosen])
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]
