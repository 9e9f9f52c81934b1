"""An image's pixels at their full depth, and how they are shown."""

from dataclasses import dataclass, replace
from io import BufferedReader

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset

from radassist.imaging.attributes import code, integer
from radassist.imaging.decoding import COLOUR, decode_first_frame
from radassist.imaging.originals import open_original
from radassist.imaging.pictures import decode_picture
from radassist.imaging.pipeline import Values, Window, WindowFunction
from radassist.imaging.presentation import (
    Presentation,
    read_modality_values,
    read_padding,
    read_presentation,
)
from radassist.imaging.shutters import read_shutter
from radassist.imaging.spacing import Spacing, SpacingSource, read_aspect, read_spacing
from radassist.imaging.study import ImageHeader

__all__ = ["Radiograph", "Spacing", "SpacingSource", "Window", "load_radiograph"]

TABLE_SIZE = 65536


@dataclass(frozen=True, eq=False)
class Radiograph:
    stored: NDArray[np.uint16]
    """Stored values, shifted to start at 0. `table(window)[stored]` is the image as shown."""
    modality_values: Values
    """What each of the stored values stands for; windows are in these units."""
    default_window: Window
    presentation: Presentation
    shutter_grey: int | None = None
    """With a shutter the table has one more entry, at which all covered pixels point."""
    spacing: Spacing | None = None
    aspect: float = 1.0
    """A pixel's height over its width. A viewer stretches the image's height by this."""

    @property
    def shape(self) -> tuple[int, int]:
        """Rows, columns."""
        return self.stored.shape[0], self.stored.shape[1]

    def table(self, window: Window | None = None) -> NDArray[np.uint8]:
        """The whole pipeline as one look-up, which serves a reduced copy of `stored` as well."""
        greys = self.presentation.grey_levels(self.modality_values, window or self.default_window)
        return greys if self.shutter_grey is None else np.append(greys, np.uint8(self.shutter_grey))

    def display(self, window: Window | None = None) -> NDArray[np.uint8]:
        """Without a window: the image as it is first shown, which is what the model sees."""
        return self.table(window)[self.stored]


def load_radiograph(header: ImageHeader) -> Radiograph:
    with open_original(header) as (stream, dicom):
        return load_dicom(dicom.read_pixels()) if dicom else load_picture(stream)


def load_picture(stream: BufferedReader) -> Radiograph:
    pixels, inverted = decode_picture(stream)
    stored, levels = index_values(pixels)
    return Radiograph(stored, levels, fit_window(levels), Presentation(inverted=inverted))


def load_dicom(dataset: Dataset) -> Radiograph:
    pixels = decode_first_frame(dataset)
    shutter = read_shutter(dataset, (pixels.shape[0], pixels.shape[1]))
    stored, levels = index_values(pixels)
    # PS3.3 C.11.2.1.2.2: the greyscale steps are not for colour images.
    colour = code(dataset, "PhotometricInterpretation").startswith(COLOUR)
    values = levels if colour else read_modality_values(dataset, levels)
    presentation = Presentation() if colour else read_presentation(dataset)

    padding = read_padding(dataset, levels)
    window = presentation.window
    if window is None or np.ptp(presentation.grey_levels(values, window)) == 0:
        presentation = replace(presentation, function=WindowFunction.LINEAR_EXACT, voi_lut=None)
        if colour:
            bits = min(integer(dataset, "BitsStored") or 64, pixels.itemsize * 8)
            window = fit_window(np.array([0, 255 if pixels.itemsize == 1 else 2.0**bits - 1]))
        elif uses_all_eight_bits(pixels, dataset) and not padding.any():
            window = fit_window(values)
        else:
            shown = find_present(stored[~shutter.covered] if shutter else stored, len(levels))
            window = fit_window(values[shown & ~padding] if np.any(shown & ~padding) else values)

    if shutter:
        # Where all 65,536 values are in use, the highest gives way.
        values = values[: TABLE_SIZE - 1]
        stored = stored.clip(max=len(values) - 1)
        stored[shutter.covered] = len(values)
    shutter_grey = shutter.grey if shutter else None
    spacing, aspect = read_spacing(dataset), read_aspect(dataset)
    return Radiograph(stored, values, window, presentation, shutter_grey, spacing, aspect)


def uses_all_eight_bits(pixels: NDArray[np.integer], dataset: Dataset) -> bool:
    """Such an image was made for a screen, and is shown as it is."""
    return pixels.dtype == np.uint8 and integer(dataset, "BitsStored") == 8


def index_values(pixels: NDArray[np.number]) -> tuple[NDArray[np.uint16], Values]:
    """Each pixel as an index into a rising list of values.

    This is exact for integers that span at most 16 bits; others are rounded to 65,536 steps.
    """
    if pixels.dtype == np.uint8:
        return pixels.astype(np.uint16, order="C"), np.arange(256.0)
    low, high = pixels.min().item(), pixels.max().item()
    if pixels.dtype.kind != "f" and high - low < TABLE_SIZE:
        # Both sides wrap round alike, so the difference is exact.
        offset = np.uint16(int(low) % TABLE_SIZE)
        stored = np.subtract(pixels, offset, dtype=np.uint16, casting="unsafe", order="C")
        return stored, np.arange(low, high + 1.0)
    steps = (pixels.astype(np.float64) - low) * ((TABLE_SIZE - 1) / (high - low or 1))
    return np.rint(steps).astype(np.uint16), np.linspace(low, high, TABLE_SIZE)


def find_present(stored: NDArray[np.uint16], count: int) -> NDArray[np.bool_]:
    present = np.zeros(count, np.bool_)
    present[stored] = True
    return present


def fit_window(values: Values) -> Window:
    """From the lowest to the highest."""
    low, high = float(values.min()), float(values.max())
    return Window((low + high) / 2, high - low or 1)
