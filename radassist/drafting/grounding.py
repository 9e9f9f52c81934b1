"""Where a finding is, from its attention and the lungs. Positions are fractions of the image."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from radassist.language.slots import Zone
from radassist.language.tags import Side

Grid = NDArray[np.float32]

BOX_LEVEL = 0.25
"""A box holds the regions around the peak that have at least this share of its attention."""
ZONE_FROM = 0.8


@dataclass(frozen=True)
class Lungs:
    midline: float
    top: float
    bottom: float

    @classmethod
    def of(cls, masks: Grid) -> Self | None:
        """From the share of each region in the image's left and right lung. None without both."""
        if masks.mean(axis=(1, 2)).min() < 0.02:
            return None
        columns = masks.sum(axis=1)
        midline = np.mean([quantile(columns[0], 0.98), quantile(columns[1], 0.02)])
        rows = masks.sum(axis=(0, 2))
        return cls(float(midline), quantile(rows, 0.01), quantile(rows, 0.97))


def quantile(profile: Grid, share: float) -> float:
    return float(np.interp(share, *cumulate(profile)[::-1]))


def share_before(profile: Grid, position: float) -> float:
    return float(np.interp(position, *cumulate(profile)))


def cumulate(profile: Grid) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    return np.linspace(0, 1, len(profile) + 1), np.append(0, profile.cumsum() / profile.sum())


def leading_side(attention: Grid, lungs: Lungs) -> tuple[Side, float]:
    """The patient's side with more of the attention, and its share. Their right is on the left."""
    right = share_before(attention.sum(axis=0), lungs.midline)
    return (Side.RIGHT, right) if right >= 0.5 else (Side.LEFT, 1 - right)


def find_zone(attention: Grid, lungs: Lungs) -> Zone | None:
    """The third of the lungs' height that holds most of the attention, if one does."""
    rows, third = attention.sum(axis=1), (lungs.bottom - lungs.top) / 3
    above = [share_before(rows, lungs.top + n * third) for n in (1, 2)]
    shares = np.diff([0, *above, 1])
    return list(Zone)[shares.argmax()] if shares.max() >= ZONE_FROM else None


def neighbourhoods(grid: NDArray[np.generic]) -> NDArray[np.generic]:
    return sliding_window_view(np.pad(grid, 1), (3, 3))


def find_peak(attention: Grid) -> tuple[float, float]:
    """The strongest region, refined to the centre of mass of it and its neighbours."""
    row, column = np.unravel_index(attention.argmax(), attention.shape)
    around = neighbourhoods(attention)[row, column]
    steps = np.array([-1, 0, 1]) / around.sum()
    x, y = column + around.sum(axis=0) @ steps, row + around.sum(axis=1) @ steps
    return float(x + 0.5) / len(attention), float(y + 0.5) / len(attention)


def find_box(attention: Grid) -> tuple[float, float, float, float]:
    strong = attention >= BOX_LEVEL * attention.max()
    region = np.zeros_like(strong)
    region.flat[attention.argmax()] = True
    while not np.array_equal(grown := neighbourhoods(region).any(axis=(2, 3)) & strong, region):
        region = grown
    rows, columns = np.nonzero(region)
    cells = (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
    x, y, width, height = (float(count) / len(attention) for count in cells)
    return x, y, width, height
