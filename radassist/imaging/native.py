"""Pixel data that holds plain cells: as they are, or run-length encoded."""

import struct
from dataclasses import dataclass
from itertools import pairwise

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset

from radassist.imaging.attributes import code, integer
from radassist.imaging.files import CUT_SHORT, BadContent
from radassist.imaging.parsing import TOO_MANY_PIXELS

Cells = NDArray[np.unsignedinteger]

RUN_LENGTH_HEADER = struct.Struct("<16L")
TOO_FEW_PIXELS = f"{CUT_SHORT}: it has fewer pixels than its header says"


@dataclass(frozen=True)
class Layout:
    """PS3.3 C.7.6.3.1."""

    rows: int
    columns: int
    samples: int
    bits: int

    @classmethod
    def of(cls, dataset: Dataset) -> "Layout":
        samples, bits = integer(dataset, "SamplesPerPixel", 1), integer(dataset, "BitsAllocated")
        if samples not in (1, 3) or bits not in (1, 8, 16, 32):
            raise BadContent(f"pixels of {samples} x {bits} bits are not supported")
        return cls(integer(dataset, "Rows"), integer(dataset, "Columns"), samples, bits)

    @property
    def pixels(self) -> int:
        return self.rows * self.columns


def decode_native(dataset: Dataset, data: bytes, frames: int) -> Cells:
    """PS3.5 8.1.1: the first of the frames in `data`, as rows, columns and samples."""
    layout = Layout.of(dataset)
    # Converters often decompress a JPEG and leave its name for the colours in the header.
    subsampled = code(dataset, "PhotometricInterpretation").endswith("_422") and (
        len(data) * 8 < layout.pixels * 3 * layout.bits * frames
    )
    count = layout.pixels * (2 if subsampled else layout.samples)
    check_length(data, layout, count * layout.bits, frames)
    big_endian = dataset.original_encoding[1] is False
    if big_endian and layout.bits <= 8 and dataset["PixelData"].VR == "OW":
        data = np.frombuffer(data, np.uint16).byteswap().tobytes()
    cells: Cells
    if layout.bits == 1:
        cells = np.unpackbits(np.frombuffer(data, np.uint8), count=count, bitorder="little")
    else:
        cells = np.frombuffer(data, f"{'>' if big_endian else '<'}u{layout.bits // 8}", count)
        cells = cells.astype(cells.dtype.newbyteorder("="), copy=False)
    if subsampled:
        # Each two pixels are stored as Y, Y, Cb, Cr.
        cells = cells.reshape(-1, 4)[:, [0, 2, 3, 1, 2, 3]]
    elif integer(dataset, "PlanarConfiguration") == 1:
        cells = cells.reshape(layout.samples, -1).T
    return cells.reshape(layout.rows, layout.columns, layout.samples)


def check_length(data: bytes, layout: Layout, frame_bits: int, frames: int) -> None:
    """With the wrong size an image shears or loses a part. Less than a line over is padding."""
    if len(data) * 8 < frame_bits:
        raise BadContent(TOO_FEW_PIXELS)
    spare = data[(frame_bits * frames + 7) // 8 :].rstrip(b"\0")
    if len(spare) > 1 and len(spare) * 8 >= min(layout.rows, layout.columns) * layout.bits:
        raise BadContent(TOO_MANY_PIXELS)


def decode_run_length(dataset: Dataset, frame: bytes) -> Cells:
    """PS3.5 G: one PackBits segment for each byte of each sample, the highest byte first."""
    layout = Layout.of(dataset)
    width = layout.bits // 8
    count, *starts = RUN_LENGTH_HEADER.unpack_from(frame)
    if count != layout.samples * width:
        raise BadContent("the file is damaged: its run-length data does not match its header")
    planes = np.empty((layout.pixels, count), np.uint8)
    for index, (start, end) in enumerate(pairwise([*starts[:count], len(frame)])):
        # An encoder may pad a segment, so there is room for a little more than a plane.
        plane = bytes(imagecodecs.packbits_decode(frame[start:end], out=layout.pixels + 65536))
        check_length(plane, layout, layout.pixels * 8, frames=1)
        planes[:, index] = np.frombuffer(plane, np.uint8, layout.pixels)
    cells: Cells = planes.view(f">u{width}").astype(f"=u{width}")
    return cells.reshape(layout.rows, layout.columns, layout.samples)
