"""Which view each image is, and where it hangs."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TypeVar

from radassist.drafting.draft import Draft, View
from radassist.imaging.study import Study

Image = TypeVar("Image")

POSITIONS = {
    "PA": View.FRONTAL,
    "AP": View.FRONTAL,
    "LL": View.LATERAL,
    "RL": View.LATERAL,
    "LAT": View.LATERAL,
    "LATERAL": View.LATERAL,
}
ROWS = 2


def view_of(study: Study, draft: Draft | None, image: int) -> View:
    """By the pixels where the model could tell, since View Position is often missing or wrong."""
    seen = draft.views[image] if draft and image < len(draft.views) else View.OTHER
    stated = POSITIONS.get(study.images[image].view_position, View.OTHER)
    return stated if seen is View.OTHER else seen


def view_name(study: Study, draft: Draft | None, image: int) -> str:
    position, view = study.images[image].view_position, view_of(study, draft, image)
    stated = POSITIONS.get(position)
    if view is View.OTHER or stated is view is View.FRONTAL:
        return position
    agreed = not position or stated is view
    return view.capitalize() if agreed else f"{view.capitalize()} (header: {position})"


def reading_order(study: Study, draft: Draft | None) -> list[int]:
    """Frontal images first and laterals last, so that an unknown one stays beside its partner."""
    ranks = {View.FRONTAL: 0, View.OTHER: 1, View.LATERAL: 2}
    return sorted(range(len(study.images)), key=lambda i: ranks[view_of(study, draft, i)])


def hang(
    current: Sequence[Image], prior: Sequence[Image], active: Image
) -> list[tuple[Image | None, ...]]:
    """The rows of the page that holds the active image. A prior takes the right-hand column."""
    columns = (current, prior) if prior else (current[::2], current[1::2])
    rows = list(zip_longest(*filter(None, columns)))
    # A single image is not made smaller for the sake of a prior's lateral.
    count = min(ROWS, len(current))
    first = next(number for number, row in enumerate(rows) if active in row) // count * count
    return rows[first : first + count]
