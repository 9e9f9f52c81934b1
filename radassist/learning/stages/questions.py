"""Choose from which probability each critical finding is asked about.

A reader who is asked about every normal film stops reading the questions. So the thresholds are
chosen together: to disturb the fewest normal studies while misses stay within the budget.
"""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from radassist.drafting.manifest import TagRule
from radassist.language.tags import TAGS

Floats = NDArray[np.floating]

SOFTNESS = 0.12
"""In logits. Soft counts keep a threshold from settling just under one validation case."""
SOURCE_ALLOWANCE = 1.4
TAG_ALLOWANCE = 3.0
"""One source, or one tag, may miss this many times the budget."""
QUESTION_COST = 0.1
"""Of one more question, where disturbing a normal study at all costs 1."""


def fit_questions(
    rules: dict[str, TagRule],
    labels: Floats,
    probabilities: Floats,
    sources: NDArray[np.integer],
    budget: float,
) -> dict[str, TagRule]:
    """`labels` and `probabilities` have a column for each tag. Misses are shares of findings."""
    names = [tag for tag, rule in rules.items() if rule.checked and TAGS[tag].critical]
    if not names:
        return rules
    columns = [list(TAGS).index(tag) for tag in names]
    odds = logit(probabilities[:, columns].astype(float).clip(1e-6, 1 - 1e-6))
    positive = labels[:, columns] == 1
    normal = ~(labels == 1).any(axis=1) & (sources == sources.min())

    def raised(cuts: Floats) -> Floats:
        return np.asarray(expit((odds - cuts) / SOFTNESS))

    def cost(cuts: Floats) -> float:
        asked = raised(cuts)[normal]
        disturbed = 1 - (1 - asked).prod(axis=1)
        return float(disturbed.sum() + QUESTION_COST * asked.sum()) / max(1, len(asked))

    groups = [(positive, budget)]
    groups += [
        (positive & (sources == s)[:, None], budget * SOURCE_ALLOWANCE) for s in set(sources)
    ]
    groups += [(positive & only, budget * TAG_ALLOWANCE) for only in np.eye(len(names), dtype=bool)]

    def room(cuts: Floats) -> list[float]:
        missed = 1 - raised(cuts)
        return [limit - missed[cells].mean() for cells, limit in groups if cells.any()]

    highest = logit([rules[tag].absent_below for tag in names])
    # Every tag missing nothing is within any budget, and is the answer if the search fails.
    safest = np.minimum(np.where(positive, odds, np.inf).min(axis=0) - 5 * SOFTNESS, highest)
    start = [np.quantile(odds[rows, n], budget) for n, rows in enumerate(positive.T)]
    found = minimize(
        cost,
        np.clip(start, safest, highest),
        method="SLSQP",
        bounds=list(zip(safest, highest, strict=True)),
        constraints={"type": "ineq", "fun": room},
    )
    cuts = found.x if min(room(found.x)) > -1e-3 else safest
    lowered = zip(names, expit(cuts).tolist(), strict=True)
    return rules | {tag: replace(rules[tag], absent_below=cut) for tag, cut in lowered}
