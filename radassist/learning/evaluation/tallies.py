"""Outcomes as arrays, with a row for each study, so that a bootstrap only has to pick rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.gate import ADULT_AGE
from radassist.language.tags import TAGS, Side, State
from radassist.learning.evaluation.outcomes import Outcome
from radassist.learning.example import Example

CRITICAL = np.array([tag.critical for tag in TAGS.values()])
Point = tuple[float, float]


@dataclass(frozen=True)
class Tallies:
    """The first group has a column for each tag. NaN is where a question does not arise."""

    label: NDArray[np.floating]
    probability: NDArray[np.floating]
    stated: NDArray[np.bool_]
    asked: NDArray[np.bool_]
    checked: NDArray[np.bool_]
    peak_in_box: NDArray[np.floating]
    sentence_in_box: NDArray[np.floating]
    side_right: NDArray[np.floating]

    normal: NDArray[np.bool_]
    declined: NDArray[np.floating]
    patient: NDArray[np.str_]

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        return type(self)(**{f.name: getattr(self, f.name)[rows] for f in fields(self)})


def per_tag(outcomes: Sequence[Outcome], value: Callable[[Outcome, str], object]) -> NDArray[Any]:
    """None becomes NaN."""
    return np.array([[value(outcome, tag) for tag in TAGS] for outcome in outcomes], dtype=float)


def in_box(example: Example, tag: str, point: Point | None) -> bool | None:
    boxes = [box for name, box in example.boxes if name == tag]
    if not boxes or point is None:
        return None
    return any(x <= point[0] <= x + w and y <= point[1] <= y + h for x, y, w, h in boxes)


def side_is_right(example: Example, tag: str, named: Side | None) -> bool | None:
    known = example.side(tag)
    return None if named is None or known is None else named is known


def tally(outcomes: Sequence[Outcome]) -> Tallies:
    def state_is(state: State) -> NDArray[np.bool_]:
        return per_tag(outcomes, lambda o, tag: o.finding(tag).state is state).astype(bool)

    examples = [outcome.example for outcome in outcomes]
    adult = np.array([e.age is None or e.age >= ADULT_AGE for e in examples])
    return Tallies(
        label=per_tag(outcomes, lambda o, tag: o.example.labels.get(tag)),
        probability=per_tag(outcomes, lambda o, tag: o.finding(tag).probability),
        stated=state_is(State.PRESENT),
        asked=state_is(State.UNSURE) & CRITICAL,
        checked=~state_is(State.UNCHECKED),
        peak_in_box=per_tag(outcomes, lambda o, tag: in_box(o.example, tag, o.finding(tag).peak)),
        sentence_in_box=per_tag(
            outcomes, lambda o, tag: in_box(o.example, tag, o.sentence_peak(tag))
        ),
        side_right=per_tag(
            outcomes, lambda o, tag: side_is_right(o.example, tag, o.finding(tag).side)
        ),
        normal=np.array([example.labels.get("abnormal") == 0 for example in examples]),
        declined=np.where(adult, [outcome.draft.forced for outcome in outcomes], np.nan),
        patient=np.array([f"{example.collection} {example.patient}" for example in examples]),
    )


def tally_blind(outcomes: Sequence[Outcome], train: Sequence[Example]) -> Tallies:
    """What needs no image: always the normal report, and each tag's usual place and side."""
    seen = tally(outcomes)
    points, sides = {}, {}
    for tag in TAGS:
        boxed = [example for example in train if any(name == tag for name, _ in example.boxes)]
        grid = [(x / 20, y / 20) for x in range(21) for y in range(21)]
        points[tag] = max((sum(bool(in_box(e, tag, p)) for e in boxed), p) for p in grid)[1]
        counts = Counter(side for example in train if (side := example.side(tag)))
        sides[tag] = counts.most_common(1)[0][0] if counts else None
    fixed = per_tag(outcomes, lambda o, tag: in_box(o.example, tag, points[tag]))
    usual = per_tag(outcomes, lambda o, tag: side_is_right(o.example, tag, sides[tag]))
    return replace(
        seen,
        probability=np.zeros_like(seen.probability),
        stated=np.zeros_like(seen.stated),
        asked=np.zeros_like(seen.asked),
        peak_in_box=fixed,
        sentence_in_box=np.where(np.isnan(seen.sentence_in_box), np.nan, fixed),
        side_right=np.where(np.isnan(seen.side_right), np.nan, usual),
        declined=seen.declined * 0,
    )
