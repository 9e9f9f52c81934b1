"""The steps from stored values to grey levels, in the order in which DICOM applies them.

After masking, each step works on the list of possible values, not on the pixels.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Window:
    """In modality values."""

    centre: float
    width: float


class WindowFunction(StrEnum):
    LINEAR = "LINEAR"
    LINEAR_EXACT = "LINEAR_EXACT"
    SIGMOID = "SIGMOID"


@dataclass(frozen=True, eq=False)
class LookupTable:
    first_mapped: int
    entries: Values
    bits: int

    @property
    def span(self) -> Window:
        """The window that covers exactly the table's inputs."""
        return Window(self.first_mapped + len(self.entries) / 2, len(self.entries))


def take_luminance(colours: NDArray[np.integer]) -> NDArray[np.integer]:
    """PS3.3 C.7.6.3.1.2: the Y of RGB."""
    weights = np.array([0.299, 0.587, 0.114], np.promote_types(colours.dtype, np.float32))
    luminance: NDArray[np.integer] = np.rint(colours[..., :3] @ weights).astype(colours.dtype)
    return luminance


def mask_to_bits_stored(
    cells: NDArray[np.integer], bits: int, high_bit: int, *, signed: bool
) -> NDArray[np.integer]:
    """PS3.5 8.1.1: drop the bits around the value, and extend its sign."""
    width = cells.itemsize * 8
    at_top = cells.view(f"u{cells.itemsize}") << (width - 1 - high_bit)
    masked: NDArray[np.integer] = at_top.view(f"{'i' if signed else 'u'}{cells.itemsize}")
    masked >>= width - bits
    return masked


def rescale(stored: Values, slope: float, intercept: float) -> Values:
    """PS3.3 C.11.1.1.2."""
    return stored * slope + intercept


def apply_modality_lut(stored: Values, table: LookupTable) -> Values:
    """PS3.3 C.11.1.1.1: values beyond either end take that end's entry."""
    return np.interp(stored - table.first_mapped, np.arange(len(table.entries)), table.entries)


def apply_window(values: Values, window: Window, function: WindowFunction) -> Values:
    """PS3.3 C.11.2.1.2.1 (LINEAR) and C.11.2.1.3 (the others). The result runs from 0 to 1."""
    centre, width = window.centre, window.width
    if function is WindowFunction.LINEAR:
        centre, width = centre - 0.5, width - 1
    if width <= 0:
        return (values > centre).astype(np.float64)
    with np.errstate(over="ignore"):
        offsets: Values = ((values - centre) / width).clip(-100, 100)
    if function is WindowFunction.SIGMOID:
        # 1 / (1 + exp(-4x)), in a form that cannot overflow.
        return 0.5 + 0.5 * np.tanh(2 * offsets)
    return (offsets + 0.5).clip(0, 1)


def apply_curve(levels: Values, table: LookupTable) -> Values:
    """PS3.3 C.11.2.1.1 and C.11.6.1.1: a VOI or presentation LUT, from 0..1 to 0..1.

    A VOI LUT follows a linear window over its span, so the reader's window stretches the curve.
    """
    inputs = np.linspace(0, 1, len(table.entries))
    return np.interp(levels, inputs, table.entries) / ((1 << table.bits) - 1)


def invert(levels: Values) -> Values:
    """PS3.3 C.7.6.3.1.2 (MONOCHROME1) and C.11.6.1.2 (INVERSE)."""
    return 1 - levels


def quantise(levels: Values) -> NDArray[np.uint8]:
    return np.rint(levels * 255).astype(np.uint8)
