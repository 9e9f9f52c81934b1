"""The files behind what the user named: in folders, on discs and in ZIPs."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from radassist.imaging.files import (
    MAX_BYTES,
    BadContent,
    NotAnImage,
    Problem,
    UnknownFormat,
    UnreadableFile,
    check_bytes,
    describe,
    escape,
)
from radassist.imaging.sources import (
    ENCRYPTED,
    MAX_ENTRIES,
    MAX_NESTING,
    Entry,
    Source,
    check_count,
    list_entries,
)

MAX_UNPACKED_BYTES = 200_000_000_000
MAX_EXPANSION = 100
"""Radiographs pack to a third or so. A ZIP that stays under `MAX_BYTES` may expand further."""

IMAGE_SUFFIXES = {".dcm", ".dicom", ".dic", ".ima", ".zip"}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff"}
# ISO 9660 names may show in lower case, with a dot and a version.
DISC_INDEX = re.compile(r"DICOMDIR\.?(;1)?", re.IGNORECASE)
# Office documents and Java programs are ZIPs too, with logos and icons inside.
DOCUMENT_PARTS = {("[Content_Types].xml",), ("mimetype",), ("META-INF", "MANIFEST.MF")}


@dataclass
class Allowance:
    """What one ZIP on disk may unpack to, together with all the ZIPs in it."""

    limit: int
    size: int = 0
    count: int = 0

    @classmethod
    def of(cls, archive: Source) -> "Allowance":
        return cls(min(max(archive.size * MAX_EXPANSION, MAX_BYTES), MAX_UNPACKED_BYTES))

    @property
    def spent(self) -> bool:
        return self.size > self.limit or self.count > MAX_ENTRIES

    def spend(self, entries: list[Entry]) -> None:
        self.size += sum(entry.size for entry in entries)
        self.count += len(entries)
        check_bytes(self.size, self.limit)
        check_count(self.count)


@dataclass(frozen=True)
class Candidate:
    path: Path
    named: bool = False
    """By the user, as opposed to found in a folder or a ZIP."""
    on_disc: bool = False
    """In or below a folder that has a DICOMDIR."""
    entry: Entry | None = None
    depth: int = 0
    allowance: Allowance | None = None

    def is_bystander(self, error: UnreadableFile) -> bool:
        """Folders hold other files beside images, which are skipped without a word."""
        if self.named:
            return False
        if isinstance(error.__cause__, UnknownFormat):
            expected = IMAGE_SUFFIXES if self.on_disc else IMAGE_SUFFIXES | PICTURE_SUFFIXES
            # macOS leaves a "._NAME" of metadata beside each file that it copies.
            return self.path.suffix.lower() not in expected or self.path.name.startswith("._")
        return isinstance(error.__cause__, NotAnImage)


def find_files(given: Path, report: Callable[[Problem], None]) -> Iterator[Candidate]:
    # Records reload pixels later, from another working directory.
    path = given.absolute()
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
        yield from walk(path, report)
    elif DISC_INDEX.fullmatch(path.name) and os.path.isfile(path):  # noqa: PTH113
        yield from walk(path.parent, report)
    else:
        yield Candidate(path, named=True)


def walk(root: Path, report: Callable[[Problem], None]) -> Iterator[Candidate]:
    def refused(error: OSError) -> None:
        report(Problem(escape(Path(error.filename)), describe(error)))

    visited: set[str] = set()
    discs: set[Path] = set()
    for name, subfolders, names in os.walk(root, onerror=refused, followlinks=True):
        real, folder = os.path.realpath(name), Path(name)
        if real in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders.sort()
        if on_disc := folder.parent in discs or any(map(DISC_INDEX.fullmatch, names)):
            discs.add(folder)
        yield from (Candidate(folder / file, on_disc=on_disc) for file in sorted(names))


def enter_archive(candidate: Candidate, archive: Source) -> list[Candidate]:
    """Refuses by what the ZIP declares. No entry is ever unpacked beyond that."""
    if candidate.depth >= MAX_NESTING:
        raise BadContent(f"ZIPs are nested past the limit of {MAX_NESTING} levels")
    entries = list_entries(archive)
    if not DOCUMENT_PARTS.isdisjoint(entries):
        raise NotAnImage("it is a document or a program, not an image")
    if entries and all(entry.info.flag_bits & ENCRYPTED for entry in entries.values()):
        raise BadContent("the ZIP is protected by a password: unpack it first")
    allowance = candidate.allowance or Allowance.of(archive)
    allowance.spend(list(entries.values()))
    discs = {parts[:-1] for parts in entries if DISC_INDEX.fullmatch(parts[-1])}
    return [
        Candidate(
            entry.path,
            on_disc=candidate.on_disc or any(parts[:end] in discs for end in range(len(parts))),
            entry=entry,
            depth=candidate.depth + 1,
            allowance=allowance,
        )
        for parts, entry in sorted(entries.items())
    ]
