"""Finds text in a radiograph, in any script, by its strokes. It reads nothing.

A line of text is many thin, sharp strokes side by side, which anatomy rarely is. A side marker is
one letter, and has too few. Distances are in pixels of the image as it is reduced for each scale.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]

STROKE_REACH = 3
"""A stroke stands out from what lies this near on both sides of it."""
WINDOW = (1, 14)
"""Half the height and half the width of the stretch in which strokes are counted."""
LEAST_STROKES = 4.0
TIMES_GRAIN = 4
TIMES_OVER_THE_CHEST = (1.6, 2.4)
"""For lines that run across, and for lines that run down, as a row of ribs does."""
MOST_CONTRAST = 96
FULL_HEADROOM = 100
LEAST_HEADROOM = 0.33
WORD_GAP = 12
MARGIN = (8, 14)

MOST_MASKED = 0.2
MOST_MASKED_OF_MIDDLE = 0.05


@dataclass(frozen=True)
class Scale:
    reduction: int
    contrast: int
    """The least, in grey levels. Ribs and vessels become thin strokes too as the image shrinks."""


SCALES = (Scale(1, 18), Scale(2, 30), Scale(4, 56), Scale(8, 96))


def without_text(grey: Grey) -> Grey | None:
    """The same array if it has no text. None if a mask would hide too much of the chest."""
    mask = find_text(grey)
    if not mask.any():
        return grey
    if mask.mean() > MOST_MASKED or middle(mask).mean() > MOST_MASKED_OF_MIDDLE:
        return None
    return np.where(mask, np.uint8(0), grey)


def middle(mask: Mask) -> Mask:
    rows, columns = mask.shape
    return mask[rows // 5 : rows * 4 // 5, columns // 5 : columns * 4 // 5]


def find_text(grey: Grey) -> Mask:
    """Across or down the image, light or dark, with a margin."""
    rows, columns = grey.shape
    mask = np.zeros(grey.shape, np.bool_)
    for scale in SCALES:
        small = np.asarray(Image.fromarray(grey).reduce(scale.reduction))
        least = max(scale.contrast, TIMES_GRAIN * _grain(small))
        across, down = (_contrasts(small, least, times) for times in TIMES_OVER_THE_CHEST)
        found = _lines(~small, across) | _lines(~small.T, down.T).T
        if scale.reduction == 1:
            across, down = (contrasts * _headroom(small) for contrasts in (across, down))
        found |= _lines(small, across) | _lines(small.T, down.T).T
        mask |= found.repeat(scale.reduction, 0).repeat(scale.reduction, 1)[:rows, :columns]
    return mask


def _grain(grey: Grey) -> float:
    """The typical height of the noise."""
    return float(np.quantile(_stroke_height(grey), 0.75))


def _headroom(grey: Grey) -> NDArray[np.float32]:
    """From `LEAST_HEADROOM` to 1. White text cannot stand far above a bright abdomen."""
    background = grey - _stroke_height(grey).clip(0)
    return np.asarray((255 - background) / FULL_HEADROOM, np.float32).clip(LEAST_HEADROOM, 1)


def _contrasts(grey: Grey, least: float, times: float) -> NDArray[np.float32]:
    rows, columns = grey.shape
    contrasts = np.full(grey.shape, least, np.float32)
    contrasts[rows // 8 : rows * 7 // 8, columns // 10 : columns * 9 // 10] *= times
    return contrasts.clip(max=MOST_CONTRAST)


def _lines(grey: Grey, contrast: NDArray[np.float32]) -> Mask:
    height = _stroke_height(grey)
    strokes = height >= contrast
    starts = strokes & ~np.pad(strokes, ((0, 0), (1, 0)))[:, :-1]
    seeds = starts & (_count(starts, *WINDOW) >= LEAST_STROKES * (2 * WINDOW[0] + 1))
    if not seeds.any():
        return seeds
    # Follow the line through its fainter and sparser parts, such as an initial.
    faint = _count(height >= contrast.min() * 0.6, 1, 0) >= 2
    line = _runs_that_touch(_count(faint | seeds, 0, WORD_GAP) > 0, seeds) & (faint | seeds)
    return _count(line, *MARGIN) > 0


def _stroke_height(grey: Grey) -> NDArray[np.int16]:
    """How far each pixel stands above the darkest on its left, and on its right."""
    reach, width = STROKE_REACH, grey.shape[1]
    padded = np.pad(grey, ((0, 0), (reach, reach)), mode="edge")
    shifts = [padded[:, shift : shift + width] for shift in range(2 * reach + 1)]
    left, right = np.minimum.reduce(shifts[:reach]), np.minimum.reduce(shifts[-reach:])
    return np.asarray(grey.astype(np.int16) - np.maximum(left, right))


def _count(marks: Mask, rows: int, columns: int) -> NDArray[np.int32]:
    """The marks within that many rows and columns of each pixel."""
    padded = np.pad(marks, ((rows + 1, rows), (columns + 1, columns)))
    sums = padded.cumsum(axis=0, dtype=np.int32)
    sums = (sums[2 * rows + 1 :] - sums[: -2 * rows - 1]).cumsum(axis=1, dtype=np.int32)
    return np.asarray(sums[:, 2 * columns + 1 :] - sums[:, : -2 * columns - 1])


def _runs_that_touch(runs: Mask, seeds: Mask) -> Mask:
    """The unbroken stretches of each row that hold a seed."""
    breaks = ~runs
    breaks[:, 0] = True
    numbers = breaks.cumsum().reshape(runs.shape)
    return runs & np.isin(numbers, numbers[seeds])
