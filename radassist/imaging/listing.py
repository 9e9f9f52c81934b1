"""Find the studies in files and folders, from headers alone."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from radassist.imaging.files import (
    Format,
    NotAnImage,
    Problem,
    UnknownFormat,
    UnreadableFile,
    describe,
    detect_format,
    reading,
)
from radassist.imaging.headers import read_header, read_whole
from radassist.imaging.study import ImageHeader, Study

__all__ = ["Listing", "Problem", "find_studies"]

IMAGE_SUFFIXES = {".dcm", ".dicom", ".dic", ".ima", ".png", ".jpg", ".jpeg", ".tif", ".tiff"}


@dataclass(frozen=True)
class Listing:
    studies: list[Study] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class Candidate:
    path: Path
    named: bool
    """By the user, as opposed to found in a folder."""

    def is_bystander(self, error: UnreadableFile) -> bool:
        """Folders hold other files beside images, which are skipped without a word."""
        if self.named:
            return False
        if isinstance(error.__cause__, UnknownFormat):
            # macOS leaves a "._NAME" of metadata beside each file that it copies.
            return self.path.suffix.lower() not in IMAGE_SUFFIXES or self.path.name.startswith("._")
        return isinstance(error.__cause__, NotAnImage)


def find_studies(
    paths: Iterable[Path],
    progress: Callable[[int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Listing:
    """`progress` gets the number of files looked at. Cancelling returns what was found so far."""
    problems: list[Problem] = []
    groups = StudyGroups(problems.append)
    for count, candidate in enumerate(find_files(paths, problems.append), start=1):
        if cancelled and cancelled():
            break
        try:
            groups.add(read_header(candidate.path))
        except UnreadableFile as error:
            if not candidate.is_bystander(error):
                problems.append(error.problem)
        if progress:
            progress(count)
    return Listing(groups.studies(), list(dict.fromkeys(problems)))


def find_files(paths: Iterable[Path], report: Callable[[Problem], None]) -> Iterator[Candidate]:
    for given in paths:
        # Records reload pixels later, from another working directory.
        path = given.absolute()
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            yield from walk(path, report)
        elif path.name.upper() == "DICOMDIR" and os.path.isfile(path):  # noqa: PTH113
            yield from walk(path.parent, report)
        else:
            yield Candidate(path, named=True)


def walk(root: Path, report: Callable[[Problem], None]) -> Iterator[Candidate]:
    def refused(error: OSError) -> None:
        report(Problem(Path(error.filename), describe(error)))

    visited: set[str] = set()
    for folder, subfolders, names in os.walk(root, onerror=refused, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders.sort()
        for name in sorted(names):
            yield Candidate(Path(folder, name), named=False)


class StudyGroups:
    """Gathers one-image studies by their key, counting each instance once."""

    def __init__(self, report: Callable[[Problem], None]) -> None:
        self._report = report
        self._studies: dict[str, Study] = {}
        self._images: dict[str, dict[str, ImageHeader]] = {}

    def add(self, study: Study) -> None:
        (image,) = study.images
        key = study.key
        known = self._studies.get(key)
        self._studies[key] = fill_in(known, study) if known else study
        images = self._images.setdefault(key, {})
        copy = images.get(image.fingerprint)
        images[image.fingerprint] = max(copy, image, key=self._merit) if copy else image

    def _merit(self, copy: ImageHeader) -> int:
        """Of two copies one may be cut short, and the smaller may be compressed with loss."""
        path = Path(copy.path)
        try:
            with reading(path):
                if detect_format(path) is Format.DICOM:
                    read_whole(path)
                return path.stat().st_size
        except UnreadableFile as error:
            self._report(error.problem)
            return 0

    def studies(self) -> list[Study]:
        return [
            replace(study, images=tuple(self._images[key].values()))
            for key, study in self._studies.items()
        ]


def fill_in(study: Study, other: Study) -> Study:
    """Take from another image of the study what the earlier ones left out."""
    missing = {
        name: getattr(other, name) for name, value in vars(study).items() if value in ("", None)
    }
    return replace(study, **missing)
