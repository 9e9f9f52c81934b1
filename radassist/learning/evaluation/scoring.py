"""Score a model on data sets: overall, by collection, by tag and by kind of patient."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.learning.evaluation.dicom_forms import FORMS
from radassist.learning.evaluation.figures import Figure, estimate
from radassist.learning.evaluation.outcomes import Outcome, draft_examples
from radassist.learning.evaluation.plots import plot_curves, plot_heatmaps
from radassist.learning.evaluation.tallies import tally, tally_blind
from radassist.learning.example import Example, Split, frontal

Figures = dict[str, Figure]


@dataclass(frozen=True)
class Scores:
    model: str
    split: Split
    unchecked: tuple[str, ...]
    studies: dict[str, int]
    overall: dict[str, Figures]
    """For each collection, and pooled."""
    tags: dict[str, dict[str, Figures]]
    groups: dict[str, dict[str, Figures]]
    dicom: dict[str, dict[str, Figures]]
    """For each form in which the images were stored."""


def groups_of(example: Example) -> Iterator[str]:
    if example.sex:
        yield f"sex {example.sex}"
    if example.age is not None:
        yield "under 40" if example.age < 40 else "40 to 59" if example.age < 60 else "60 and over"
    if example.projection:
        yield example.projection


class Scoring:
    def __init__(self, outcomes: Sequence[Outcome], train: Sequence[Example]) -> None:
        self.outcomes, self.seen, self.blind = (
            outcomes,
            tally(outcomes),
            tally_blind(outcomes, train),
        )
        names = np.array([outcome.example.collection for outcome in outcomes])
        self.collections = {name: names == name for name in dict.fromkeys(names.tolist())}

    def figures(self, rows: np.ndarray, tag: str | None = None) -> Figures:
        return estimate(self.seen[rows], self.blind[rows], tag)

    def overall(self) -> dict[str, Figures]:
        overall = {name: self.figures(rows) for name, rows in self.collections.items()}
        if len(overall) > 1:
            overall["pooled"] = self.figures(np.ones(len(self.outcomes), dtype=bool))
            # Across collections these would reward telling the collections apart.
            for name in ("Mean AUROC", "Macro F1 of present"):
                overall["pooled"].pop(name, None)
        return overall

    def by_tag(self, rows: np.ndarray) -> dict[str, Figures]:
        found = (self.seen.label[rows] == 1).any(axis=0)
        return {tag: self.figures(rows, tag) for tag, has in zip(TAGS, found, strict=True) if has}

    def by_group(self, rows: np.ndarray) -> dict[str, Figures]:
        groups = [set(groups_of(outcome.example)) for outcome in self.outcomes]
        members = {name: rows & [name in own for own in groups] for name in set().union(*groups)}
        return {
            name: self.figures(members[name]) for name in sorted(members) if members[name].any()
        }


def score(
    model: Model, examples: Sequence[Example], split: Split, *, dicom: bool, plots: Path | None
) -> Scores:
    train, chosen = frontal(examples, "train"), [e for e in examples if e.split == split]
    if not frontal(chosen, split):
        raise RadAssistError(f"The data has no frontal images in its {split} split.")
    scoring = Scoring(draft_examples(model, chosen), train)
    collections = scoring.collections
    if plots:
        plot_curves({name: scoring.seen[rows] for name, rows in collections.items()}, plots)
        plot_heatmaps(scoring.outcomes, plots)
    forms = {}
    for name, form in FORMS.items() if dicom else ():
        with TemporaryDirectory() as scratch:
            outcomes = draft_examples(model, chosen, partial(form.write, folder=Path(scratch)))
        forms[name] = Scoring(outcomes, train).overall()
    return Scores(
        model=model.version,
        split=split,
        unchecked=model.unchecked,
        studies={name: int(rows.sum()) for name, rows in collections.items()},
        overall=scoring.overall(),
        tags={name: scoring.by_tag(rows) for name, rows in collections.items()},
        groups={name: scoring.by_group(rows) for name, rows in collections.items()},
        dicom=forms,
    )
