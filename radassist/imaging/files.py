"""What kind of file a stream holds, how large it may be, and how a failure to read it is told."""

import hashlib
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from io import BufferedReader
from pathlib import Path

from radassist.errors import RadAssistError

MAX_PIXELS = 80_000_000
"""A large detector has about 18 million, a stitched whole spine about 40 million."""
MAX_BYTES = 1_000_000_000
"""Of one file, unpacked. The largest image allowed, in 16-bit colour, takes half of it."""

CUT_SHORT = "the file is cut short"

JPEG_SIGNATURE = b"\xff\xd8\xff"
PICTURE_SIGNATURES = (b"\x89PNG\r\n\x1a\n", JPEG_SIGNATURE, b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# An entry, the end of an empty archive, and the marks of one that could have been split.
ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00PK")
EARLY_ELEMENTS = (0x00, 0x01, 0x02, 0x05, 0x06, 0x08, 0x10, 0x12, 0x13, 0x14, 0x16, 0x18, 0x20)
# Without a preamble a file opens on an early element of group 0002 or 0008, in either byte order,
# or on the length of a network command that was saved along with it.
BARE_DICOM_SIGNATURES = (
    *(
        struct.pack(layout, group, element)
        for layout in ("<HH", ">HH")
        for group in (0x0002, 0x0008)
        for element in EARLY_ELEMENTS
    ),
    struct.pack("<LL", 0, 4),
)
ESCAPED_BYTE = re.compile(r"\\u(d[89a-f][0-9a-f]{2})")


class Format(Enum):
    DICOM = auto()
    PICTURE = auto()
    ZIP = auto()


@dataclass(frozen=True)
class Problem:
    path: Path
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class BadContent(Exception):
    """Its message is a cause, to which `reading` adds the file's name."""


class NotAnImage(BadContent):
    """A sound file of another kind, such as a report or a dose record."""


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
    # Parsers and codecs raise every kind of exception on damaged input.
    except Exception as error:
        raise UnreadableFile(Problem(escape(path), describe(error))) from error


def describe(error: Exception) -> str:
    if isinstance(error, BadContent):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())[:200] or type(error).__name__
    return f"the file is damaged ({detail})"


def escape(path: Path) -> Path:
    """Spell out the bytes of a name that are not text, so that it can be shown and stored."""
    return Path(str(path).encode(errors="backslashreplace").decode())


def unescape(path: Path) -> Path:
    return Path(ESCAPED_BYTE.sub(lambda match: chr(int(match[1], 16)), str(path)))


def detect_format(stream: BufferedReader) -> Format:
    """Go by content, since files on a patient CD have no extension."""
    start = stream.read(132)
    stream.seek(0)
    if not start:
        raise UnknownFormat("the file is empty")
    # A preamble may be a TIFF header (PS3.10 7.5), so this comes first.
    if start[128:] == b"DICM" or start.startswith(BARE_DICOM_SIGNATURES):
        return Format.DICOM
    if start.startswith(PICTURE_SIGNATURES):
        return Format.PICTURE
    if start.startswith(ZIP_SIGNATURES):
        return Format.ZIP
    raise UnknownFormat("it is not a DICOM, PNG, JPEG, TIFF or ZIP file")


def check_size(rows: int, columns: int) -> None:
    if rows <= 0 or columns <= 0:
        raise BadContent(f"its header gives an impossible size of {columns} x {rows} pixels")
    if rows * columns > MAX_PIXELS:
        raise BadContent(
            f"its size of {columns} x {rows} pixels is past the limit of {MAX_PIXELS:,} pixels"
        )


def check_bytes(count: int, limit: int = MAX_BYTES) -> None:
    if count > limit:
        raise BadContent(
            f"its unpacked size of {count / 1e6:,.0f} MB is past the limit of {limit / 1e6:,.0f} MB"
        )


def hash_content(stream: BufferedReader) -> str:
    """Leaves the stream where it was, since a parser may be halfway through it."""
    position = stream.tell()
    stream.seek(0)
    content = hashlib.file_digest(stream, "sha256")
    stream.seek(position)
    return content.hexdigest()[:32]
