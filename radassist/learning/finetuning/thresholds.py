"""Thresholds for a tuned tag head, from a site that may have only a few of each finding."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from radassist.drafting.manifest import TagRule
from radassist.drafting.model import Model
from radassist.language.tags import TAGS
from radassist.learning.finetuning.evidence import Floats, Use, labels_of, use_of
from radassist.learning.finetuning.examples import example_of
from radassist.learning.finetuning.sight import Sighting, tokens_of
from radassist.learning.metrics import auroc
from radassist.learning.recipe import CalibrationRecipe
from radassist.learning.stages.calibration import calibrate
from radassist.learning.stages.tokens import run_head

RECIPE = CalibrationRecipe()
ENOUGH = 10
"""Reports with a finding, and without it, for the site to calibrate that tag itself."""


def tune_thresholds(
    base: Model, head: Path, sightings: Sequence[Sighting], base_logits: Floats
) -> dict[str, TagRule]:
    """Only the calibration patients' labels are read. The other images give the scores' spread."""
    logits, attention = run_head(head, tokens_of(sightings))
    rules = {
        tag: carry_over(rule, base_logits[:, n], logits[:, n], critical=TAGS[tag].critical)
        for n, (tag, rule) in enumerate(base.manifest.tags.items())
    }
    rows = [n for n, s in enumerate(sightings) if use_of(s.case.patient) is Use.CALIBRATION]
    unseen = [sightings[row] for row in rows]
    truth = labels_of([sighting.case for sighting in unseen]) == 1
    common = np.minimum(truth.sum(axis=0), (~truth).sum(axis=0)) >= ENOUGH
    if not common.any():
        return rules
    examples = [
        example_of(sighting, dict(zip(TAGS, row, strict=True)))
        for sighting, row in zip(unseen, truth.astype(float).tolist(), strict=True)
    ]
    (lungs,) = run_head(base.folder / "lungs.onnx", tokens_of(unseen))
    fitted = calibrate(RECIPE, examples, logits[rows], attention[rows], lungs)
    for n, tag in enumerate(TAGS):
        if common[n]:
            score = auroc(truth[:, n], logits[rows, n])
            error = np.sqrt(score * (1 - score) / truth[:, n].sum())
            rules[tag] = adopt(rules[tag], fitted[tag], score, error, critical=TAGS[tag].critical)
    return rules


def carry_over(rule: TagRule, before: Floats, after: Floats, *, critical: bool) -> TagRule:
    """The base's rule, for logits that tuning has shifted and stretched.

    A critical tag is raised on no fewer of the site's images than before.
    """
    stretch = float((before.std() + 1e-6) / (after.std() + 1e-6))
    shift = float(before.mean() - stretch * after.mean())
    carried = replace(rule, scale=rule.scale * stretch, offset=rule.offset + rule.scale * shift)
    raised = sum(rule.probability(logit) >= rule.absent_below for logit in before)
    if not critical or not raised:
        return carried
    lowest = min(sorted(map(carried.probability, after.tolist()))[-raised:])
    return replace(carried, absent_below=min(rule.absent_below, lowest * (1 - 1e-5)))


def adopt(
    carried: TagRule, fitted: TagRule, score: float, error: float, *, critical: bool
) -> TagRule:
    """The site's own calibration, given its AUROC and that score's standard error.

    A few cases must not overturn a whole validation: a tag becomes checked, or unchecked, only on
    a clear result, and a critical one is never asked about less.
    """
    if not carried.checked:
        return fitted if score - error >= RECIPE.checked_from else carried
    if not critical and score + 2 * error < RECIPE.checked_from:
        return replace(carried, checked=False)
    if not fitted.checked:
        return carried
    fitted = replace(fitted, side_from=carried.side_from)
    if critical:
        odds = np.log(carried.absent_below / (1 - carried.absent_below))
        safe = fitted.probability((odds - carried.offset) / carried.scale)
        return replace(fitted, absent_below=min(fitted.absent_below, safe))
    return fitted
