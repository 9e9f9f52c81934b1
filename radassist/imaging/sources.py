"""Where an image's bytes lie: in a file, or in an entry of a ZIP.

An entry's path continues its ZIP's, as in `/disc/study.zip/DICOM/IM1`. Entries are read in place.
Nothing is ever written, so no name can lead out of a folder, and no copy is left behind.
"""

import bz2
import errno
import io
import os
import re
import stat
import struct
import zipfile
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from radassist.imaging.files import (
    CUT_SHORT,
    BadContent,
    UnknownFormat,
    check_bytes,
    escape,
    unescape,
)
from radassist.imaging.unpacking import CHUNK, Unpacking

MAX_NESTING = 4
MAX_ENTRIES = 200_000
MAX_DIRECTORY_BYTES = 500 * MAX_ENTRIES

METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
# PKWARE APPNOTE 4.4.4 (flags), 4.3.7 (what precedes an entry's data) and 4.3.12.
ENCRYPTED = 0x1
LOCAL_HEADER = struct.Struct("<26xHH")
DIRECTORY_RECORD = b"PK\1\2"
UTF8_MARK = re.compile(rb"(PK\x01\x02.{5})([\x08-\x0f])", re.DOTALL)


@dataclass(frozen=True)
class File:
    path: Path
    size: int
    modified: int
    """Keeps a ZIP that was replaced apart from what is cached of the old one."""
    real_path: Path

    def open(self) -> io.BufferedReader:
        return self.real_path.open("rb")


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    archive: "Source"
    info: zipfile.ZipInfo

    def open(self) -> io.BufferedReader:
        check_bytes(self.size)
        if self.info.flag_bits & ENCRYPTED:
            raise BadContent("it is protected by a password: unpack the ZIP first")
        if self.info.compress_type not in METHODS:
            raise BadContent("it is packed in a way that is not supported: unpack the ZIP first")
        # A ZipFile would either hold the disc open, or read its whole directory for each entry.
        with ExitStack() as resources:
            archive = resources.enter_context(open_archive(self.archive))
            archive.seek(self.info.header_offset)
            archive.seek(sum(LOCAL_HEADER.unpack(archive.read(LOCAL_HEADER.size))), io.SEEK_CUR)
            # zipfile sets no bound on what one piece of bzip2 unpacks to.
            is_bzip2 = self.info.compress_type == zipfile.ZIP_BZIP2
            packed = bz2.open(archive) if is_bzip2 else zipfile.ZipExtFile(archive, "r", self.info)  # noqa: SIM115
            unpacking = Unpacking(iter(partial(packed.read, CHUNK), b""), self.size)
            unpacking.resources = resources.pop_all()
        return io.BufferedReader(unpacking)


Source = File | Entry


def locate(path: Path) -> Source:
    """From a path as the user gave it, or as it was stored."""
    for outer in (path, *path.parents):
        for real_path in (outer, unescape(outer)):
            try:
                status = real_path.stat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            if stat.S_ISREG(status.st_mode):
                file = File(escape(outer), status.st_size, status.st_mtime_ns, real_path)
                return descend(file, path.parts[len(outer.parts) :])
            raise UnknownFormat("it is not a regular file") if outer == path else not_found()
    raise not_found()


def descend(source: Source, parts: tuple[str, ...]) -> Source:
    if not parts:
        return source
    entries = list_entries(source)
    for length in range(len(parts), 0, -1):
        if entry := entries.get(parts[:length]):
            return descend(entry, parts[length:])
    raise not_found()


def not_found() -> OSError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


class DirectoryReader(io.BufferedReader):
    """zipfile reads a ZIP's directory at once, and makes an object of each record in it."""

    def read(self, size: int | None = -1, /) -> bytes:
        check_bytes(size or 0, MAX_DIRECTORY_BYTES)
        content = super().read(size)
        check_count(content.count(DIRECTORY_RECORD))
        # One name that is wrongly marked as UTF-8 would make it give up the whole ZIP.
        return UTF8_MARK.sub(lambda mark: mark[1] + bytes([mark[2][0] - 8]), content)


@lru_cache(maxsize=8)
def list_entries(archive: Source) -> dict[tuple[str, ...], Entry]:
    """The files in a ZIP, by the parts of their names."""
    try:
        with DirectoryReader(open_archive(archive)) as stream, zipfile.ZipFile(stream) as opened:
            files = [info for info in opened.infolist() if not info.filename.endswith(("/", "\\"))]
    except zipfile.BadZipFile as error:
        raise BadContent(f"{CUT_SHORT} or damaged: the ZIP's contents cannot be listed") from error
    entries: dict[tuple[str, ...], Entry] = {}
    repeats = Counter[tuple[str, ...]]()
    for info in files:
        parts = first = split_name(info)
        # A ZIP may hold one name twice, with different content.
        while parts in entries:
            repeats[first] += 1
            parts = (*first[:-1], f"{first[-1]} ({repeats[first] + 1})")
        path = Path("/".join((str(archive.path), *parts)))
        entries[parts] = Entry(path, info.file_size, archive, info)
    return entries


def split_name(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename
    # Names are UTF-8 wherever they can be: macOS and Linux write it without saying so.
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return tuple(part for part in re.split(r"[/\\]", name) if part.strip(". ")) or ("unnamed",)


def open_archive(archive: Source) -> io.BufferedReader | io.BytesIO:
    return archive.open() if isinstance(archive, File) else io.BytesIO(unpack_archive(archive))


@lru_cache(maxsize=MAX_NESTING - 1)
def unpack_archive(archive: Entry) -> bytes:
    """A ZIP inside a ZIP is held in memory while its entries are read."""
    with archive.open() as stream:
        return stream.read(archive.size)


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise BadContent(f"its number of files is past the limit of {MAX_ENTRIES:,} in a ZIP")
