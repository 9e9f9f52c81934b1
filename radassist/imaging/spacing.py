"""How large a pixel is, and where that was measured."""

from dataclasses import dataclass
from enum import StrEnum

from pydicom import Dataset

from radassist.imaging.attributes import find_for_first_frame, numbers, text

MAX_ASPECT = 8
SQUARE_WITHIN = 0.01
"""Stretching by less would blur more than it corrects."""


class SpacingSource(StrEnum):
    DETECTOR = "detector"
    """Not known to be corrected for magnification: anatomy may be smaller than it measures."""
    CALIBRATED = "calibrated"


@dataclass(frozen=True)
class Spacing:
    row_mm: float
    """Between the centres of adjacent rows: the vertical step."""
    column_mm: float
    source: SpacingSource


def read_spacing(dataset: Dataset) -> Spacing | None:
    """PS3.3 10.7.1.1: Pixel Spacing is calibrated if it says so, or differs from the detector's."""
    stated = read_pair(find_for_first_frame(dataset, "PixelMeasuresSequence"), "PixelSpacing")
    detector = read_pair(dataset, "ImagerPixelSpacing") or read_pair(
        dataset, "NominalScannedPixelSpacing"
    )
    differs = stated and detector and abs(stated[0] / detector[0] - 1) > 0.001
    if stated and (differs or text(dataset, "PixelSpacingCalibrationType")):
        return Spacing(*stated, SpacingSource.CALIBRATED)
    pair = detector or stated
    return Spacing(*pair, SpacingSource.DETECTOR) if pair else None


def read_aspect(dataset: Dataset) -> float:
    """PS3.3 C.7.6.3.1.7: a pixel's height over its width. A spacing, if given, implies it."""
    spacing = read_spacing(dataset)
    pair = (
        (spacing.row_mm, spacing.column_mm) if spacing else read_pair(dataset, "PixelAspectRatio")
    )
    aspect = pair[0] / pair[1] if pair else 1.0
    plausible = 1 / MAX_ASPECT <= aspect <= MAX_ASPECT
    return aspect if plausible and abs(aspect - 1) > SQUARE_WITHIN else 1.0


def read_pair(dataset: Dataset, keyword: str) -> tuple[float, float] | None:
    pair = numbers(dataset, keyword)
    return (pair[0], pair[1]) if len(pair) == 2 and min(pair) > 0 else None
