"""The figures by which findings are judged, each with a bootstrap interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radassist.language.tags import TAGS
from radassist.learning.evaluation.tallies import CRITICAL, Tallies
from radassist.learning.metrics import MIN_POSITIVES, auroc

RESAMPLES = 300


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    """The 95% interval, from resampling patients."""
    blind: float
    """What a drafter that never looks at the image gets."""


def share(values: NDArray[Any]) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else np.nan


def measure(tallies: Tallies, tags: Sequence[int], ranked: Sequence[int]) -> dict[str, float]:
    """Over the columns `tags`, of which `ranked` have the positives for AUROC and F1."""
    truth, known = tallies.label == 1, ~np.isnan(tallies.label)
    chosen = np.isin(np.arange(len(TAGS)), tags)
    stated, raised = tallies.stated & chosen, (tallies.stated | tallies.asked) & chosen
    aurocs = [auroc(truth[known[:, n], n], tallies.probability[known[:, n], n]) for n in ranked]
    both = (truth.sum(axis=0) + (stated & known).sum(axis=0)).clip(min=1)
    f1 = 2 * (truth & stated).sum(axis=0) / both
    return {
        "Mean AUROC": share(np.array(aurocs)),
        "Macro F1 of present": share(f1[list(ranked)]),
        "Stated findings that are labelled so": share(truth[stated & known]),
        "Checked critical findings missed": share(
            ~raised[truth & tallies.checked & CRITICAL & chosen]
        ),
        "Normal studies with nothing raised": share(raised[tallies.normal].sum(axis=1) == 0),
        "Heatmap peak in the box": share(tallies.peak_in_box[:, tags]),
        "Sentence's peak in the box": share(tallies.sentence_in_box[:, tags]),
        "Heatmap peak in the box, of those": share(
            np.where(np.isnan(tallies.sentence_in_box), np.nan, tallies.peak_in_box)[:, tags]
        ),
        "Named sides that are right": share(tallies.side_right[:, tags]),
        "Adult studies declined": share(tallies.declined),
    }


def estimate(tallies: Tallies, blind: Tallies, tag: str | None = None) -> dict[str, Figure]:
    """Each figure that the data can give, over all tags or for one."""
    positives = (tallies.label == 1).sum(axis=0)
    tags = [n for n, name in enumerate(TAGS) if tag in (None, name)]
    ranked = [n for n in tags if positives[n] >= (1 if tag else MIN_POSITIVES)]
    _, patient_of = np.unique(tallies.patient, return_inverse=True)
    patients, random = patient_of.max() + 1, np.random.default_rng(0)
    samples = []
    for _ in range(RESAMPLES):
        drawn = np.bincount(random.integers(patients, size=patients), minlength=patients)
        rows = np.repeat(np.arange(len(patient_of)), drawn[patient_of])
        samples.append(measure(tallies[rows], tags, ranked))
    baseline = measure(blind, tags, ranked)
    figures = {}
    for name, value in measure(tallies, tags, ranked).items():
        if not np.isnan(value):
            low, high = np.nanquantile([sample[name] for sample in samples], [0.025, 0.975])
            figures[name] = Figure(value, float(low), float(high), baseline[name])
    return figures
