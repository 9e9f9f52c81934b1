"""A DICOM file (PS3.10 7), read in two steps so that sizes are checked before any is allocated."""

from collections.abc import Callable
from io import SEEK_END, BufferedReader
from typing import BinaryIO, cast

from pydicom import Dataset, FileMetaDataset, uid
from pydicom.filereader import data_element_generator, read_dataset, read_preamble

from radassist.imaging.attributes import integer, text
from radassist.imaging.files import CUT_SHORT, MAX_BYTES, BadContent, check_bytes, check_size
from radassist.imaging.unpacking import Unpacking, inflate

Stop = Callable[[int, str | None, int], bool]
"""From the next tag, its VR and its length."""

MAX_HEADER_BYTES = 64_000_000
"""Overlays, icons and vendors' private data can make a header a few megabytes long."""
MAX_HEADER_READS = 400_000
"""An attribute takes two or three reads, and a radiograph has a few hundred attributes."""

PIXEL_DATA = 0x7FE00010
# A disc's records are many, and not needed. Zeros are what an interrupted copy leaves.
HEADER_ENDS = {PIXEL_DATA, 0x00041220, 0}
UNDEFINED_LENGTH = 0xFFFFFFFF
TOO_MANY_PIXELS = "it has more pixels than its header says"
LONG_HEADER = f"its header is damaged, or past the limit of {MAX_HEADER_BYTES // 1_000_000} MB"


class HeaderReader:
    """pydicom believes every length, and follows a sequence however many items it has."""

    def __init__(self, stream: BufferedReader) -> None:
        self._read, self.seek, self.tell = stream.read, stream.seek, stream.tell
        self._bytes = self._reads = 0

    def read(self, count: int) -> bytes:
        self._bytes += count
        self._reads += 1
        if self._bytes > MAX_HEADER_BYTES:
            raise BadContent(LONG_HEADER)
        if self._reads > MAX_HEADER_READS:
            raise BadContent("its header is damaged, or past the limit of about 150,000 attributes")
        return self._read(count)


def read_group(
    stream: BufferedReader, until: Stop, *, implicit: bool, little_endian: bool = True
) -> Dataset:
    reader = cast(BinaryIO, HeaderReader(stream))
    return read_dataset(reader, implicit, little_endian, stop_when=until)


class DicomFile:
    """`dataset` holds the header, and after `read_pixels` the pixel data too."""

    def __init__(self, stream: BufferedReader) -> None:
        preamble = read_preamble(stream, force=True)
        meta = FileMetaDataset(read_group(stream, is_past_file_meta, implicit=False))
        syntax = text(meta, "TransferSyntaxUID")
        self._inflating = None
        if syntax == uid.DeflatedExplicitVRLittleEndian:
            # pydicom would inflate all of it at once, without a bound.
            self._inflating = Unpacking(inflate(stream), MAX_HEADER_BYTES)
            stream = BufferedReader(self._inflating)
        if stream.peek().startswith(b"\0\0\0\0\4"):
            read_group(stream, is_past_command, implicit=True)
        big_endian = syntax == uid.ExplicitVRBigEndian or stream.peek().startswith(b"\0\x08")
        self._stream, self._last = stream, (0, 0)
        # pydicom sees for itself whether VRs are explicit, which headers get wrong.
        implicit = syntax == uid.ImplicitVRLittleEndian
        self.dataset = read_group(
            stream, self._ends_header, implicit=implicit, little_endian=not big_endian
        )
        if not syntax:
            meta.TransferSyntaxUID = name_native_syntax(self.dataset)
        self.dataset.file_meta = meta
        self.dataset.preamble = preamble

    def read_pixels(self) -> Dataset:
        tag, length = self._last
        if tag != PIXEL_DATA and MAX_HEADER_BYTES < length < UNDEFINED_LENGTH:
            raise BadContent(LONG_HEADER)
        if tag != PIXEL_DATA or length == 0:
            raise BadContent("it has no pixel data")
        # Noise grows when it is compressed, and some writers pad generously.
        allowed = 2 * expect_bytes(self.dataset) + 1_000_000
        if length != UNDEFINED_LENGTH:
            if length > allowed:
                raise BadContent(TOO_MANY_PIXELS)
            check_bytes(length)
        if self._inflating:
            self._inflating.limit = min(self._stream.tell() + allowed, MAX_BYTES)
        implicit, little_endian = map(bool, self.dataset.original_encoding)
        try:
            element = next(data_element_generator(self._stream, implicit, little_endian))
        except EOFError as error:
            raise BadContent(f"{CUT_SHORT}: its compressed pixel data has no end") from error
        if len(element.value or b"") < length < UNDEFINED_LENGTH:
            raise BadContent(f"{CUT_SHORT}: part of its pixel data is missing")
        # A ZIP entry's checksum is tested at its end.
        self._stream.seek(0, SEEK_END)
        self.dataset[PIXEL_DATA] = element
        return self.dataset

    def _ends_header(self, tag: int, vr: str | None, length: int) -> bool:
        self._last = (int(tag), length)
        return int(tag) in HEADER_ENDS or MAX_HEADER_BYTES < length < UNDEFINED_LENGTH


def is_past_file_meta(tag: int, vr: str | None, length: int) -> bool:
    return tag >> 16 != 0x0002


def is_past_command(tag: int, vr: str | None, length: int) -> bool:
    return tag >> 16 != 0x0000 or (int(tag), length) == (0, 0)


def name_native_syntax(dataset: Dataset) -> uid.UID:
    implicit, little_endian = dataset.original_encoding
    if not little_endian:
        return uid.ExplicitVRBigEndian
    return uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian


def expect_bytes(dataset: Dataset) -> int:
    """Of all frames, uncompressed."""
    rows, columns = integer(dataset, "Rows"), integer(dataset, "Columns")
    check_size(rows, columns)
    samples, frames = (
        max(1, integer(dataset, key)) for key in ("SamplesPerPixel", "NumberOfFrames")
    )
    return rows * columns * samples * frames * integer(dataset, "BitsAllocated", 16) // 8
