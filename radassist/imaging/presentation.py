"""How a header asks for its image to be shown."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset

from radassist.imaging import pipeline
from radassist.imaging.attributes import (
    code,
    find_for_first_frame,
    first_item,
    integer,
    number,
    numbers,
    values,
)
from radassist.imaging.files import BadContent
from radassist.imaging.pipeline import LookupTable, Values, Window, WindowFunction

MAX_RESCALE = 1e100


@dataclass(frozen=True)
class Presentation:
    """Everything after the modality step. The defaults suit an image that asks for nothing."""

    window: Window | None = None
    function: WindowFunction = WindowFunction.LINEAR_EXACT
    voi_lut: LookupTable | None = None
    presentation_lut: LookupTable | None = None
    inverted: bool = False

    def grey_levels(self, modality_values: Values, window: Window) -> NDArray[np.uint8]:
        levels = pipeline.apply_window(modality_values, window, self.function)
        for table in (self.voi_lut, self.presentation_lut):
            if table:
                levels = pipeline.apply_curve(levels, table)
        return pipeline.quantise(pipeline.invert(levels) if self.inverted else levels)


def read_modality_values(dataset: Dataset, stored: Values) -> Values:
    """PS3.3 C.11.1."""
    signed = integer(dataset, "PixelRepresentation") == 1
    if table := read_table(dataset, "ModalityLUTSequence", signed=signed):
        return pipeline.apply_modality_lut(stored, table)
    source = find_for_first_frame(dataset, "PixelValueTransformationSequence")
    slope, intercept = number(source, "RescaleSlope"), number(source, "RescaleIntercept")
    if max(abs(slope or 0), abs(intercept or 0)) > MAX_RESCALE:
        raise BadContent("the file is damaged: its rescale is out of all range")
    return pipeline.rescale(stored, slope or 1, intercept or 0)


def read_presentation(dataset: Dataset) -> Presentation:
    """PS3.3 C.11.2 and C.11.6. A table is the device's own look, so it comes before a window."""
    source = find_for_first_frame(dataset, "FrameVOILUTSequence")
    voi_lut = read_table(source, "VOILUTSequence", signed=may_be_negative(dataset))
    window, function = (voi_lut.span, WindowFunction.LINEAR) if voi_lut else read_window(source)
    presentation_lut = read_table(dataset, "PresentationLUTSequence", signed=False)
    # MONOCHROME1, INVERSE and a falling table are three ways to ask for the same one inversion.
    inverted = (
        code(dataset, "PhotometricInterpretation") == "MONOCHROME1"
        or code(dataset, "PresentationLUTShape") == "INVERSE"
    )
    if presentation_lut and presentation_lut.entries[0] > presentation_lut.entries[-1]:
        inverted = False
    return Presentation(window, function, voi_lut, presentation_lut, inverted)


def read_window(source: Dataset) -> tuple[Window | None, WindowFunction]:
    """The first usable one of several."""
    function = WindowFunction.__members__.get(code(source, "VOILUTFunction"), WindowFunction.LINEAR)
    pairs = zip(numbers(source, "WindowCenter"), numbers(source, "WindowWidth"), strict=False)
    for centre, width in pairs:
        if width > 0:
            # LINEAR is not defined below a width of 1.
            too_narrow = function is WindowFunction.LINEAR and width < 1
            return Window(centre, width), WindowFunction.LINEAR_EXACT if too_narrow else function
    return None, WindowFunction.LINEAR_EXACT


def read_table(dataset: Dataset, keyword: str, *, signed: bool) -> LookupTable | None:
    """PS3.3 C.11.1.1.1 and C.11.2.1.1: the first table of a sequence, if it is whole."""
    return parse_table(first_item(dataset, keyword), "LUT", signed=signed)


def parse_table(item: Dataset, prefix: str, *, signed: bool) -> LookupTable | None:
    descriptor, data = numbers(item, f"{prefix}Descriptor"), values(item, f"{prefix}Data")
    if len(descriptor) != 3 or not data:
        return None
    # Whether these were written as US or SS is unreliable, and unknown with implicit VR.
    count, first_mapped, bits = (int(value) % 65536 for value in descriptor)
    count = count or 65536
    if first_mapped >= 32768 and (signed or descriptor[1] < 0):
        first_mapped -= 65536
    if isinstance(data[0], bytes):
        big_endian = item.original_encoding[1] is False
        words = np.frombuffer(data[0], ">u2" if big_endian else "<u2", len(data[0]) // 2)
    else:
        words = np.array(data) % 65536
    entries = words.astype("<u2")
    if bits <= 8 and len(entries) < count:
        entries = entries.view(np.uint8)
    if len(entries) < count:
        return None
    entries = entries[:count]
    # Devices declare 16 bits for 12-bit entries, and 8 for entries in the high byte.
    used = max(1, int(entries.max()).bit_length())
    return LookupTable(first_mapped, entries.astype(float), bits if 0 <= bits - used <= 1 else used)


def read_padding(dataset: Dataset, stored: Values) -> NDArray[np.bool_]:
    """PS3.3 C.7.5.1.1.2: which of the stored values are not part of the image."""
    ends = numbers(dataset, "PixelPaddingValue")[:1]
    if not ends:
        return np.zeros(len(stored), np.bool_)
    ends += numbers(dataset, "PixelPaddingRangeLimit")[:1]
    # They too are often written as US where SS is meant.
    signed = integer(dataset, "PixelRepresentation") == 1
    limits = np.array(ends).astype(np.int64).astype(np.int16 if signed else np.uint16)
    padding: NDArray[np.bool_] = (stored >= limits.min()) & (stored <= limits.max())
    return padding


def may_be_negative(dataset: Dataset) -> bool:
    """Whether the modality step can give values below zero (PS3.3 C.11.2.1.1)."""
    count = 2.0 ** integer(dataset, "BitsStored", 16)
    lowest = -count / 2 if integer(dataset, "PixelRepresentation") == 1 else 0
    return bool(read_modality_values(dataset, np.array([lowest, lowest + count - 1])).min() < 0)
