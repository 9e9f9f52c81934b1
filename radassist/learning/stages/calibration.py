"""From logits on the validation split to probabilities, thresholds, and when to name a side."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from radassist.drafting.grounding import Lungs, leading_side
from radassist.drafting.manifest import TagRule
from radassist.drafting.perception import as_grid
from radassist.language.tags import TAGS, Side
from radassist.learning.collections.codes import TARGETS
from radassist.learning.example import Example
from radassist.learning.metrics import auroc
from radassist.learning.recipe import CalibrationRecipe
from radassist.learning.stages.questions import fit_questions
from radassist.learning.targets import label_matrix

Floats = NDArray[np.floating]

MIN_POSITIVES = 4
MIN_PRESENT = 0.35
"""A lower threshold raises F1, but more of what a draft states is then wrong."""
MAX_ABSENT = 0.2
MIN_SIDED = 10
UNCHECKED = TagRule(scale=1, offset=0, checked=False, absent_below=0, present_from=1)


def calibrate(
    recipe: CalibrationRecipe,
    examples: Sequence[Example],
    logits: Floats,
    attention: NDArray[np.float32],
    lungs: NDArray[np.float32],
) -> dict[str, TagRule]:
    """Probabilities hold at the prevalence of the recipe's first collection."""
    labels = label_matrix(examples).numpy()
    sources = np.array([example.source for example in examples])
    rules = {
        tag: calibrate_tag(recipe, labels[:, n], logits[:, n], sources)
        for n, tag in enumerate(TAGS)
    }
    rules |= {tag: replace(rules[tag], checked=False) for tag in recipe.unchecked}
    scales, offsets = np.array([(rule.scale, rule.offset) for rule in rules.values()]).T
    probabilities = expit(logits[:, : len(TAGS)] * scales + offsets)
    located = [Lungs.of(masks) for masks in as_grid(lungs)]
    tag_labels = labels[:, : len(TAGS)]
    rules = fit_questions(rules, tag_labels, probabilities, sources, recipe.critical_misses)
    calls = {
        tag: [
            (share, known in (called, Side.BILATERAL))
            for row, (example, found) in enumerate(zip(examples, located, strict=True))
            if found
            and (known := example.side(tag))
            and probabilities[row, n] >= rules[tag].absent_below
            for called, share in [leading_side(as_grid(attention[row, n]), found)]
        ]
        for n, tag in enumerate(TAGS)
        if rules[tag].checked
    }
    sides = fit_sides(calls, recipe.side_accuracy)
    return {tag: replace(rule, side_from=sides.get(tag)) for tag, rule in rules.items()}


def calibrate_tag(
    recipe: CalibrationRecipe, labels: Floats, logits: Floats, sources: NDArray[np.integer]
) -> TagRule:
    known = ~np.isnan(labels)
    truth, logits, sources = labels[known] == 1, logits[known], sources[known]
    if min(truth.sum(), (~truth).sum()) < MIN_POSITIVES:
        return replace(UNCHECKED, offset=float(np.log((truth.sum() + 1) / ((~truth).sum() + 2))))
    # Platt scaling, with one slope for all sources and an intercept for each.
    others = [sources == source for source in np.unique(sources)[1:]]
    platt = LogisticRegression(C=10).fit(np.column_stack([logits, *others]), truth)
    scale, offset = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    present = max(
        MIN_PRESENT, best_f1_threshold(expit(logits * scale + offset)[sources == sources.min()])
    )
    return TagRule(
        scale=scale,
        offset=offset,
        checked=within_source_auroc(truth, logits, sources) >= recipe.checked_from,
        absent_below=MAX_ABSENT,
        present_from=present,
    )


def within_source_auroc(
    truth: NDArray[np.bool_], logits: Floats, sources: NDArray[np.integer]
) -> float:
    """Weighted by positives. Pooling would reward telling the sources apart."""
    groups = [sources == source for source in np.unique(sources[truth])]
    scores = [auroc(truth[rows], logits[rows]) for rows in groups]
    return float(np.average(scores, weights=[truth[rows].sum() for rows in groups]))


def best_f1_threshold(probabilities: Floats) -> float:
    """By expected F1, which a handful of positives cannot sway as they do the observed one."""
    ranked = np.sort(probabilities)[::-1]
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return float(expected.max() / 2)


def fit_sides(calls: dict[str, list[tuple[float, bool]]], accuracy: float) -> dict[str, float]:
    """From each call's share of attention and whether it was right: when to name a side.

    No tag has enough calls alone, so they share a threshold, and each must bear it out. Below
    the lowest, many findings that are called for one side are on the other as well.
    """
    for share in (0.88, 0.92, 0.95, 0.98):
        made = {tag: [ok for reached, ok in own if reached >= share] for tag, own in calls.items()}
        pooled = [ok for own in made.values() for ok in own]
        if len(pooled) >= MIN_SIDED and np.mean(pooled) >= accuracy:
            return {t: share for t, own in made.items() if len(own) >= 3 and np.mean(own) >= 0.9}
    return {}


def fit_anteroposterior(examples: Sequence[Example], logits: Floats) -> float | None:
    known = [row for row, example in enumerate(examples) if example.projection]
    truth = [examples[row].projection == "AP" for row in known]
    if len(set(truth)) < 2:
        return None
    platt = LogisticRegression().fit(logits[known, TARGETS.index("anteroposterior"), None], truth)
    return float(-platt.intercept_[0] / platt.coef_[0, 0])
