"""A listed image as it is stored, whether in a file or inside a ZIP.

Each function raises `UnreadableFile` if the image is gone or damaged, or another took its place.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from pydicom import Dataset

from radassist.imaging.files import (
    BadContent,
    Format,
    check_bytes,
    detect_format,
    hash_content,
    reading,
)
from radassist.imaging.headers import identify_instance
from radassist.imaging.parsing import DicomFile
from radassist.imaging.sources import locate
from radassist.imaging.study import ImageHeader


def read_bytes(image: ImageHeader) -> bytes:
    """The whole file."""
    with open_original(image) as (stream, _):
        stream.seek(0)
        return stream.read()


def read_dataset(image: ImageHeader, *, pixels: bool = True) -> Dataset | None:
    """None for a PNG, JPEG or TIFF. The file meta information always names the transfer syntax."""
    with open_original(image) as (_, dicom):
        if dicom is None:
            return None
        return dicom.read_pixels() if pixels else dicom.dataset


@contextmanager
def open_original(image: ImageHeader) -> Iterator[tuple[BufferedReader, DicomFile | None]]:
    path = Path(image.path)
    with reading(path):
        source = locate(path)
        check_bytes(source.size)
        with source.open() as stream:
            dicom = DicomFile(stream) if detect_format(stream) is Format.DICOM else None
            same_instance = dicom and identify_instance(dicom.dataset) == image.fingerprint
            # Every patient's CD mounts at the same path, with the same file names.
            if (
                image.fingerprint
                and not same_instance
                and hash_content(stream) != image.fingerprint
            ):
                raise BadContent("the file now holds another image than when the study was opened")
            yield stream, dicom
