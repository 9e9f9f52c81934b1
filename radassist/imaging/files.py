"""What kind of file a path holds, and how a failure to read it is told."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from radassist.errors import RadAssistError

MAX_PIXELS = 80_000_000
"""A large detector has about 18 million, a stitched whole spine about 40 million."""

CUT_SHORT = "the file is cut short"

PICTURE_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Without a preamble a file opens on an early element of group 0002 or 0008, in either byte order.
BARE_DICOM_SIGNATURES = tuple(
    struct.pack(layout, group, element)
    for layout in ("<HH", ">HH")
    for group in (0x0002, 0x0008)
    for element in (0x00, 0x01, 0x02, 0x05, 0x08, 0x12, 0x13, 0x14, 0x16, 0x18, 0x20)
)


class Format(Enum):
    DICOM = auto()
    PICTURE = auto()


@dataclass(frozen=True)
class Problem:
    path: Path
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class BadContent(Exception):
    """Its message is a cause, to which `reading` adds the file's name."""


class NotAnImage(BadContent):
    """A sound DICOM object of another kind, such as a report or a dose record."""


class UnknownFormat(BadContent):
    """Nothing need be wrong with the file: it could be a letter."""


class UnreadableFile(RadAssistError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any failure into one that names the file and the cause."""
    try:
        yield
    except BadContent as error:
        raise UnreadableFile(Problem(path, str(error))) from error
    # Parsers and codecs raise every kind of exception on damaged input.
    except Exception as error:
        raise UnreadableFile(Problem(path, describe(error))) from error


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())[:200] or type(error).__name__
    return f"the file is damaged ({detail})"


def detect_format(path: Path) -> Format:
    """Go by content, since files on a patient CD have no extension."""
    size = path.stat().st_size
    if not path.is_file():
        raise UnknownFormat("it is not a regular file")
    if size == 0:
        raise UnknownFormat("the file is empty")
    with path.open("rb") as file:
        start = file.read(132)
    # DICOM comes first: its preamble may be a TIFF header (PS3.10 7.5).
    if start[128:] == b"DICM" or start.startswith(BARE_DICOM_SIGNATURES):
        return Format.DICOM
    if start.startswith(PICTURE_SIGNATURES):
        return Format.PICTURE
    raise UnknownFormat("it is not a DICOM, PNG, JPEG or TIFF file")


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_PIXELS:
        raise BadContent(
            f"its size of {columns} x {rows} pixels is past the limit of {MAX_PIXELS:,} pixels"
        )


def hash_content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
