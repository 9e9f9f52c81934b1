"""Find the studies in files, folders and ZIPs, from their headers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from radassist.imaging.files import Format, Problem, UnreadableFile, detect_format, reading
from radassist.imaging.grouping import StudyGroups
from radassist.imaging.headers import describe_source
from radassist.imaging.sources import locate
from radassist.imaging.study import Study
from radassist.imaging.walking import Candidate, enter_archive, find_files

__all__ = ["Listing", "Problem", "find_studies"]

SMALLEST_RADIOGRAPH = 128
"""In pixels, along the shorter side."""


@dataclass(frozen=True)
class Listing:
    studies: list[Study] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    cancelled: bool = False
    """If so, the studies found so far may lack some of their images."""


def find_studies(
    paths: Iterable[Path],
    progress: Callable[[int, int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Listing:
    """`progress` gets the files done and their total, which grows as ZIPs are entered."""
    search = Search()
    for path in paths:
        for candidate in find_files(path, search.problems.append):
            if cancelled and cancelled():
                return Listing(cancelled=True)
            search.waiting.append(candidate)
    search.waiting.reverse()
    done = 0
    while search.waiting and not (cancelled and cancelled()):
        search.examine_next()
        done += 1
        if progress:
            progress(done, done + len(search.waiting))
    return search.listing()


class Search:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.waiting: list[Candidate] = []
        """The next one is last."""
        self._groups = StudyGroups(self.problems.append)
        self._icons: list[Study] = []
        self._found_dicom = False

    def examine_next(self) -> None:
        candidate = self.waiting.pop()
        # The ZIP that went past a limit has been named; the rest around it goes unread.
        if candidate.allowance and candidate.allowance.spent:
            return
        try:
            with reading(candidate.path):
                self._examine(candidate)
        except UnreadableFile as error:
            if not candidate.is_bystander(error):
                self.problems.append(error.problem)

    def listing(self) -> Listing:
        # Tiny pictures among DICOM files belong to a viewer. Alone, they are what was meant.
        for icon in [] if self._found_dicom else self._icons:
            self._groups.add(icon)
        problems = list(dict.fromkeys(self.problems))
        return Listing(self._groups.studies(), problems, cancelled=bool(self.waiting))

    def _examine(self, candidate: Candidate) -> None:
        source = candidate.entry or locate(candidate.path)
        with source.open() as stream:
            kind = detect_format(stream)
            if kind is Format.ZIP:
                self.waiting += reversed(enter_archive(candidate, source))
                return
            # A disc's pictures are logos, and copies of its images for a web browser.
            if kind is Format.PICTURE and candidate.on_disc:
                return
            study = describe_source(source, stream, kind)
        self._found_dicom |= kind is Format.DICOM
        tiny = min(study.images[0].rows, study.images[0].columns) < SMALLEST_RADIOGRAPH
        if kind is Format.PICTURE and tiny and not candidate.named:
            self._icons.append(study)
        else:
            self._groups.add(study)
