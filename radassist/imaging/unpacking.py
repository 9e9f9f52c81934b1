"""Compressed data as a file that is unpacked only as far as it is read."""

import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from radassist.imaging.files import BadContent

if TYPE_CHECKING:
    from _typeshed import SupportsRead, WriteableBuffer

CHUNK = 16_384


class Unpacking(io.RawIOBase):
    """What has been unpacked is kept, so that parsers can step back."""

    def __init__(self, chunks: Iterator[bytes], limit: int) -> None:
        self.limit = limit
        self.resources = ExitStack()
        self._chunks = chunks
        self._unpacked = bytearray()
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            self._unpack_to(self.limit + 1)
        self._position = max(0, offset + (0, self._position, len(self._unpacked))[whence])
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        end = self._position + len(target)
        self._unpack_to(end)
        with memoryview(self._unpacked)[self._position : end] as part:
            target[: len(part)] = part
            self._position += len(part)
            return len(part)

    def close(self) -> None:
        self.resources.close()
        super().close()

    def _unpack_to(self, end: int) -> None:
        while len(self._unpacked) < end and (chunk := next(self._chunks, b"")):
            self._unpacked += chunk
            if len(self._unpacked) > self.limit:
                raise BadContent("it unpacks past the limit that its header allows")


def inflate(stream: "SupportsRead[bytes]") -> Iterator[bytes]:
    """RFC 1951, in pieces of bounded size. A stream that is cut short just ends."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        packed = inflater.unconsumed_tail or stream.read(CHUNK)
        if chunk := inflater.decompress(packed, CHUNK):
            yield chunk
        elif not packed:
            return
