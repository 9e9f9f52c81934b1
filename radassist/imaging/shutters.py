"""Display shutters: the parts of an image that its maker wants covered (PS3.3 C.7.6.11)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pydicom import Dataset

from radassist.imaging.attributes import code, find_for_first_frame, integer, numbers
from radassist.imaging.spacing import read_aspect

Mask = NDArray[np.bool_]
Shape = tuple[int, int]

MAX_COORDINATE = 1_000_000


@dataclass(frozen=True, eq=False)
class Shutter:
    covered: Mask
    grey: int


def read_shutter(dataset: Dataset, shape: Shape) -> Shutter | None:
    """What stays visible is inside every shape. A malformed shape is ignored: it hides nothing."""
    aspect = read_aspect(dataset)
    dataset = find_for_first_frame(dataset, "FrameDisplayShutterSequence")
    openings: dict[str, Callable[[Dataset, Shape], Mask | None]] = {
        "RECTANGULAR": open_rectangle,
        "CIRCULAR": partial(open_circle, aspect=aspect),
        "POLYGONAL": open_polygon,
        "BITMAP": open_bitmap,
    }
    named = code(dataset, "ShutterShape").split("\\")
    masks = [opening(dataset, shape) for name, opening in openings.items() if name in named]
    visible = np.logical_and.reduce([mask for mask in masks if mask is not None and mask.any()])
    if visible.all() or not visible.any():
        return None
    return Shutter(~visible, round(integer(dataset, "ShutterPresentationValue") % 65536 / 257))


def number_pixels(shape: Shape) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """Rows and columns count from 1."""
    return np.arange(1, shape[0] + 1)[:, None], np.arange(1, shape[1] + 1)[None, :]


def are_positions(coordinates: list[float]) -> bool:
    return max(map(abs, coordinates)) < MAX_COORDINATE


def open_rectangle(dataset: Dataset, shape: Shape) -> Mask | None:
    left = integer(dataset, "ShutterLeftVerticalEdge", 1)
    right = integer(dataset, "ShutterRightVerticalEdge", shape[1])
    upper = integer(dataset, "ShutterUpperHorizontalEdge", 1)
    lower = integer(dataset, "ShutterLowerHorizontalEdge", shape[0])
    if left >= right or upper >= lower:
        return None
    rows, columns = number_pixels(shape)
    return ((rows >= upper) & (rows <= lower)) & ((columns >= left) & (columns <= right))


def open_circle(dataset: Dataset, shape: Shape, aspect: float) -> Mask | None:
    """The radius is counted in pixels along a row."""
    centre = numbers(dataset, "CenterOfCircularShutter")
    radius = integer(dataset, "RadiusOfCircularShutter")
    if len(centre) != 2 or radius <= 0 or not are_positions([*centre, radius]):
        return None
    rows, columns = number_pixels(shape)
    inside: Mask = (columns - centre[1]) ** 2 <= radius**2 - ((rows - centre[0]) * aspect) ** 2
    return inside


def open_polygon(dataset: Dataset, shape: Shape) -> Mask | None:
    pairs = numbers(dataset, "VerticesOfThePolygonalShutter")
    vertices = [(x - 1, y - 1) for y, x in zip(pairs[::2], pairs[1::2], strict=False)]
    if len(pairs) % 2 or len(set(vertices)) < 3 or not are_positions(pairs):
        return None
    canvas = Image.new("1", shape[::-1])
    ImageDraw.Draw(canvas).polygon(vertices, fill=1)
    return np.asarray(canvas.convert("L")) > 0


def open_bitmap(dataset: Dataset, shape: Shape) -> Mask | None:
    """PS3.3 C.7.6.15: the set bits of an overlay plane, as large as the image, are covered."""
    group = integer(dataset, "ShutterOverlayGroup") % 65536
    size = (integer(dataset, group << 16 | 0x0010), integer(dataset, group << 16 | 0x0011))
    plane = dataset.get(group << 16 | 0x3000)
    if size != shape or not plane or len(plane.value or b"") * 8 < shape[0] * shape[1]:
        return None
    packed = np.frombuffer(plane.value, np.uint8)
    if dataset.original_encoding[1] is False and plane.VR == "OW":
        packed = packed.view(np.uint16).byteswap().view(np.uint8)
    bits = np.unpackbits(packed, bitorder="little")
    visible: Mask = bits[: shape[0] * shape[1]].reshape(shape) == 0
    return visible
