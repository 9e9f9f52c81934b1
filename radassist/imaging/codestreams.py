"""The JPEG family (PS3.5 A.4). The size that a stream states is checked before it is decoded."""

import os
import re
import struct
from dataclasses import dataclass
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from radassist.imaging.files import CUT_SHORT, BadContent, check_size

Samples = NDArray[np.integer]

# ITU-T T.81 table B.1, T.87 table C.1 and T.800 table A.2.
START_OF_IMAGE = b"\xff\xd8"
END_OF_IMAGE = b"\xff\xd9"
SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
LOSSLESS_FRAME, JPEG_LS_FRAME = 0xC3, 0xF7
FRAMES = {*range(0xC0, 0xD0), JPEG_LS_FRAME} - {0xC4, 0xC8, 0xCC}
START_OF_SCAN = b"\xff\xda"
JPEG_2000_SIZE = b"\xff\x4f\xff\x51"
JPEG_2000_TILE = b"\xff\x90\0\x0a"
JPEG_XL_SIGNATURES = (b"\xff\x0a", b"\0\0\0\x0cJXL ")
# A JFIF segment, a whole Adobe segment, or components that are called R, G and B.
NAMES_COLOUR_SPACE = re.compile(rb"\xff\xe0..JFIF\0|\xff\xee\0\x0eAdobe|\x03R..G..B", re.DOTALL)
MAX_COMPONENTS = 4
NO_END = f"{CUT_SHORT}: its compressed image has no end"


@dataclass(frozen=True)
class Frame:
    """What a JPEG or JPEG-LS stream says of itself."""

    marker: int
    position: int
    bits: int
    rows: int
    columns: int
    components: int


def decode_codestream(stream: bytes, shape: tuple[int, int]) -> tuple[Samples, bool]:
    """The samples, and whether the stream itself says that they are RGB.

    The stream, not the transfer syntax, tells which member of the family it is.
    """
    if stream.startswith(JPEG_XL_SIGNATURES):
        return decode_jpeg_xl(stream, shape), True
    if not stream.startswith(START_OF_IMAGE):
        return decode_jpeg_2000(stream, shape), False
    frame = read_frame(stream)
    check_declared(shape, frame.rows, frame.columns, frame.components)
    return decode_jpeg(stream, frame)


def check_declared(shape: tuple[int, int], rows: int, columns: int, components: int) -> None:
    check_size(rows, columns)
    if (rows, columns) != shape:
        raise BadContent(
            f"its header says {shape[1]} x {shape[0]} pixels, but its data has {columns} x {rows}"
        )
    if components > MAX_COMPONENTS:
        raise BadContent(f"it has {components} samples a pixel, past the limit of {MAX_COMPONENTS}")


def read_frame(stream: bytes) -> Frame:
    """T.81 B.2.2. Segments are stepped over, since one may hold a thumbnail."""
    position = 0
    while segment := SEGMENT.search(stream, position):
        if (marker := segment[1][0]) in FRAMES:
            return Frame(marker, segment.end(), *struct.unpack_from(">BHHB", stream, segment.end()))
        position = segment.start(2) + int.from_bytes(segment[2])
    raise BadContent(f"{CUT_SHORT} or damaged: its compressed image gives no size")


def decode_jpeg(stream: bytes, frame: Frame) -> tuple[Samples, bool]:
    # Decoders fill in the rest of a cut-off image without an error.
    end = stream.find(END_OF_IMAGE, stream.find(START_OF_SCAN, frame.position))
    if end < 0:
        raise BadContent(NO_END)
    if frame.marker == JPEG_LS_FRAME:
        return imagecodecs.jpegls_decode(stream), False
    markers = stream[: stream.find(START_OF_SCAN, frame.position)]
    # Where the stream names its colour space, it is right more often than the header.
    named = frame.marker != LOSSLESS_FRAME and bool(NAMES_COLOUR_SPACE.search(markers))
    target = "RGB" if frame.components == 3 else None
    origin = None if named else target
    samples: Samples = imagecodecs.jpeg8_decode(stream, colorspace=origin, outcolorspace=target)
    # They fill with middle grey. Only if the data ran out does more of it change the image.
    if np.all(samples[-1, -1] == 1 << frame.bits - 1):
        longer = stream[:end] + bytes(range(1, 255)) * 16 + END_OF_IMAGE
        if (
            imagecodecs.jpeg8_decode(longer, colorspace=origin, outcolorspace=target) != samples
        ).any():
            raise BadContent(f"{CUT_SHORT}: part of its compressed image is missing")
    return samples, named


def decode_jpeg_2000(stream: bytes, shape: tuple[int, int]) -> Samples:
    """T.800 A.5.1, and HTJ2K. A JP2 wrapper, which PS3.5 A.4.4 forbids, is left aside."""
    start = stream.find(JPEG_2000_SIZE)
    if start < 0:
        raise BadContent("the file is damaged: its compressed image has no start")
    right, bottom, left, top, components = struct.unpack_from(">8x4L16xH", stream, start)
    check_declared(shape, bottom - top, right - left, components)
    if stream.rfind(END_OF_IMAGE) <= stream.rfind(JPEG_2000_TILE):
        raise BadContent(NO_END)
    return imagecodecs.jpeg2k_decode(stream[start:], planar=False, numthreads=os.cpu_count())


def decode_jpeg_xl(stream: bytes, shape: tuple[int, int]) -> Samples:
    """The decoder refuses an image that does not fit the room it is given, before it decodes."""
    # As plain bytes, which suit any shape and depth that fits.
    room: Any = np.empty(shape[0] * shape[1] * 3, np.uint16).view(np.uint8).data
    samples: Samples = imagecodecs.jpegxl_decode(stream, 0, keeporientation=True, out=room)
    check_declared(shape, samples.shape[0], samples.shape[1], 1)
    return samples
