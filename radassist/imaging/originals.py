"""A listed image as it is stored, whether in a file or inside a ZIP.

Each function raises `UnreadableFile` if the image is gone or damaged, or another took its place.
"""

from pathlib import Path

import pydicom
from pydicom import Dataset

from radassist.imaging.files import Format, detect_format, reading
from radassist.imaging.study import ImageHeader


def read_bytes(image: ImageHeader) -> bytes:
    """The whole file."""
    with reading(Path(image.path)):
        return Path(image.path).read_bytes()


def read_dataset(image: ImageHeader, *, pixels: bool = True) -> Dataset | None:
    """None for a PNG, JPEG or TIFF."""
    path = Path(image.path)
    with reading(path):
        if detect_format(path) is Format.PICTURE:
            return None
        return pydicom.dcmread(path, force=True, stop_before_pixels=not pixels)
