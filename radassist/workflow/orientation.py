"""Which way round an image is shown, and which way the patient then lies."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.draft import Correction, Draft, View
from radassist.drafting.gate import MIRROR_NOTICE, REASONS, Look
from radassist.imaging.study import Study

Value = TypeVar("Value", bound=np.generic)

AXES = {"L": 0, "R": 0, "A": 1, "P": 1, "H": 2, "F": 2}
OPPOSITES = str.maketrans("LRAPHF", "RLPAFH")


class Edges(NamedTuple):
    """The patient's direction at each edge of an image, clockwise."""

    top: str
    right: str
    bottom: str
    left: str

    def shown(self, correction: Correction) -> "Edges":
        edges = self._replace(left=self.right, right=self.left) if correction.mirrored else self
        return Edges(*(edges[(edge - correction.quarter_turns) % 4] for edge in range(4)))


def turn(correction: Correction, quarters: int) -> Correction:
    return replace(correction, quarter_turns=(correction.quarter_turns + quarters) % 4)


def flip_horizontally(correction: Correction) -> Correction:
    """On the screen, however the image has been turned."""
    turns = -correction.quarter_turns % 4
    return replace(correction, mirrored=not correction.mirrored, quarter_turns=turns)


def flip_vertically(correction: Correction) -> Correction:
    return turn(flip_horizontally(correction), 2)


def invert(correction: Correction) -> Correction:
    return replace(correction, inverted=not correction.inverted)


def lay_out(stored: NDArray[Value], correction: Correction) -> NDArray[Value]:
    """Any map of the stored image, the way round that the image is shown."""
    mirrored = stored[:, ::-1] if correction.mirrored else stored
    return np.ascontiguousarray(np.rot90(mirrored, -correction.quarter_turns))


def describe(correction: Correction) -> str:
    if correction.mirrored and correction.quarter_turns == 2:
        changes = ["flipped vertically"]
    else:
        changes = ["flipped"] if correction.mirrored else []
        changes += [f"rotated {90 * correction.quarter_turns}°"] if correction.quarter_turns else []
    return ", ".join([*changes, "inverted"] if correction.inverted else changes).capitalize()


def stated_edges(study: Study, image: int) -> Edges | None:
    """PS3.3 C.7.6.1.1.1. Never from the view or the pixels: only the header knows the sides.

    An animal's letters mean other things (R is rostral), so it gets none.
    """
    orientation = study.images[image].orientation
    if not orientation or study.species or not all(map(_is_direction, orientation)):
        return None
    right, bottom = orientation
    if AXES[right[0]] == AXES[bottom[0]]:
        return None
    return Edges(bottom.translate(OPPOSITES), right, bottom, right.translate(OPPOSITES))


def contradicts(draft: Draft, image: int, edges: Edges) -> bool:
    """Whether the header's letters cannot be true of what the model, or the reader, saw."""
    if image >= len(draft.views):
        return False
    correction = draft.corrections.get(image, Correction())
    _, right, bottom, _ = (letters[0] for letters in edges.shown(correction))
    if draft.views[image] is View.LATERAL:
        return bool({right, bottom} & {"L", "R"})
    if draft.views[image] is View.OTHER:
        return bottom == "F" and declined_as(draft, Look.SIDEWAYS, Look.UPSIDE_DOWN)
    if right == "R":
        return bottom != "F" or correction.mirrored
    return (right, bottom) != ("L", "F") or MIRROR_NOTICE in draft.notices


def declined_as(draft: Draft, *looks: Look) -> bool:
    return any(REASONS[look] in (draft.reason or "") for look in looks)


def _is_direction(letters: str) -> bool:
    axes = [AXES.get(letter) for letter in letters]
    return bool(axes) and None not in axes and len(set(axes)) == len(axes)
