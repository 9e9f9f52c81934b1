"""Whether tuned findings are no worse than the active ones, on patients that neither has seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from radassist.language.tags import TAGS, Side, State
from radassist.learning.finetuning.evidence import Floats, labels_of
from radassist.learning.finetuning.sight import CachingModel, Sighting
from radassist.learning.metrics import auroc
from radassist.records.corrections.cases import TrainingCase
from radassist.records.tuning import Part

SHUFFLES = 1000
MIN_AGREEMENT = 0.6
SIDE_ACCURACY = 0.9
TESTABLE = 4
"""Findings in all the reports, below which nothing can be said of chance."""
MIN_FINDINGS = 10
"""With fewer held out, two models' findings cannot be told apart."""


def agreement(labels: Floats, scores: Floats) -> float:
    """Mean AUROC, each tag weighing as its number of findings. Hedged labels are left out."""
    truth, settled = labels == 1, labels != 0.5
    tags = [n for n in range(len(TAGS)) if truth[:, n].any() and (labels[:, n] == 0).any()]
    each = [auroc(truth[settled[:, n], n], scores[settled[:, n], n]) for n in tags]
    return float(np.average(each, weights=truth[:, tags].sum(axis=0))) if tags else 0.5


def beats_chance(cases: Sequence[TrainingCase], scores: Floats) -> bool:
    """Whether the reports fit their own images better than in any of many shuffles."""
    rows = list({case.patient: row for row, case in enumerate(cases)}.values())
    labels, scores = labels_of(cases)[rows], scores[rows, : len(TAGS)]
    ranks, random = rankdata(scores, axis=0), np.random.default_rng(0)
    truth = labels == 1
    best = max((random.permutation(truth) * ranks).sum() for _ in range(SHUFFLES))
    return bool((truth * ranks).sum() > best) and agreement(labels, scores) >= MIN_AGREEMENT


@dataclass(frozen=True)
class Performance:
    scores: Floats
    """(reports, tags)."""
    reported: int
    """Findings that the reports state."""
    auroc: float
    missed: int
    """Critical findings that were neither stated nor asked about."""
    right_sides: Counter[str]
    wrong_sides: Counter[str]
    """By tag."""


def assess_findings(model: CachingModel, sightings: Sequence[Sighting]) -> Performance:
    scores, missed, right, wrong = [], 0, Counter[str](), Counter[str]()
    for sighting in sightings:
        findings = model.perception.find([model.see(sighting.image)])
        scores.append([finding.probability for finding in findings])
        for finding in findings:
            said = sighting.case.evidence.get(finding.tag)
            if said and said.state is State.PRESENT:
                silent = finding.state in (State.ABSENT, State.UNCHECKED)
                missed += silent and TAGS[finding.tag].critical
                right[finding.tag] += said.side is not None and finding.side is said.side
                wrong[finding.tag] += {finding.side, said.side} == {Side.LEFT, Side.RIGHT}
    labels = labels_of([sighting.case for sighting in sightings])
    table, reported = np.array(scores), int((labels == 1).sum())
    return Performance(table, reported, agreement(labels, table), missed, right, wrong)


def object_to_labels(
    cases: Sequence[TrainingCase], by_base: Floats, held_out: Sequence[TrainingCase], tuned: Floats
) -> Part | None:
    """The base has not learned from the site, so every report can speak for it, held out or not."""
    labels = labels_of(cases)
    if (labels == 1).sum() < TESTABLE:
        return None
    if beats_chance(cases, by_base) or beats_chance(held_out, tuned):
        return None
    return Part(
        False,
        "The images predict the reports' findings no better than chance (mean AUROC "
        f"{agreement(labels, by_base):.2f} over {(labels == 1).sum()} findings). Either the "
        "reports are too few to tell, or they do not belong to these images.",
    )


def judge_findings(new: Performance, active: Performance) -> Part:
    if (findings := new.reported) < MIN_FINDINGS:
        return Part(False, f"The held-out reports have too few findings to judge by: {findings}.")
    form = ".5f" if 0 < abs(new.auroc - active.auroc) < 0.001 else ".3f"
    measures = {
        f"mean AUROC {new.auroc:{form}} against {active.auroc:{form}}": new.auroc >= active.auroc,
        f"critical findings missed {new.missed} against {active.missed}": (
            new.missed <= active.missed
        ),
    }
    passed = all(measures.values())
    shown = [text if fine else f"{text} (worse)" for text, fine in measures.items()]
    reason = f"New against active: {'; '.join(shown)}."
    if passed and (tags := worse_sided(new, active)):
        names = ", ".join(TAGS[tag].label.lower() for tag in tags)
        reason += f" It mistook more sides, so it will name none for: {names}."
    return Part(passed, reason)


def worse_sided(new: Performance, active: Performance) -> list[str]:
    """These tags lose their side, so that a slip need not cost a model that misses less."""
    return [
        tag
        for tag, wrong in new.wrong_sides.items()
        if wrong > active.wrong_sides[tag]
        and new.right_sides[tag] < SIDE_ACCURACY * (new.right_sides[tag] + wrong)
    ]
