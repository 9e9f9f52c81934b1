"""Scores that training and evaluation share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from radassist.language.tags import TAGS
from radassist.learning.example import Example

MIN_POSITIVES = 8


def auroc(truth: NDArray[np.bool_], scores: NDArray[np.floating]) -> float:
    """The Mann-Whitney form; NaN without both positives and negatives."""
    positives, negatives = int(truth.sum()), int((~truth).sum())
    if not positives or not negatives:
        return float("nan")
    wins = rankdata(scores)[truth].sum() - positives * (positives + 1) / 2
    return float(wins / (positives * negatives))


def mean_auroc(examples: Sequence[Example], scores: NDArray[np.floating]) -> dict[str, float]:
    """Per collection, over the tags that have enough positives there."""
    means = {}
    for collection in sorted({example.collection for example in examples}):
        rows = np.array([example.collection == collection for example in examples])
        truth = np.array([[e.labels.get(tag) == 1 for tag in TAGS] for e in examples])[rows]
        scored = np.flatnonzero(truth.sum(axis=0) >= MIN_POSITIVES)
        if len(scored):
            means[collection] = float(
                np.mean([auroc(truth[:, t], scores[rows, t]) for t in scored])
            )
    return means
