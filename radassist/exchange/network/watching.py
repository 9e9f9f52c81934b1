"""A watched folder. It is polled, since shares give no notice of changes, and never written to."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.exchange.network.inbox import Inbox
from radassist.imaging.files import NotAnImage, UnknownFormat, UnreadableFile
from radassist.imaging.headers import read_header
from radassist.imaging.listing import find_studies
from radassist.imaging.originals import read_bytes
from radassist.imaging.study import digest

SETTLE_SECONDS = 2
RETRY_SECONDS = 30
UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload", ".filepart")
IMAGE_SUFFIXES = (".dcm", ".dicom", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".zip")


class WatchedFolder:
    def __init__(self, folder: Path, inbox: Inbox, clock: Callable[[], float] = time.monotonic):
        self._folder, self._inbox, self._clock = folder, inbox, clock
        self._taken = inbox.received.watched_files()
        self._due: dict[str, float] = {}
        """When to try each file, by the digest of its path, size and time of change."""
        self._tried: set[str] = set()

    def look(self, stopped: Callable[[], bool] = bool) -> Iterator[str]:
        """Takes each new file that has stopped changing, and yields the problems."""
        if not self._folder.is_dir():
            yield f"The watched folder {self._folder} is not there."
        known, self._due = self._due, {}
        for path in self._files():
            if stopped():
                return
            if not (state := _state(path)) or state in self._taken:
                continue
            self._due[state] = known.get(state, self._clock() + SETTLE_SECONDS)
            if self._clock() < self._due[state]:
                continue
            self._due[state] = self._clock() + RETRY_SECONDS
            # A writer that pauses leaves a file that looks damaged, so the first failure is quiet.
            first_try = state not in self._tried
            self._tried.add(state)
            try:
                self._take(path, state, first_try=first_try)
            except RadAssistError as error:
                if not (first_try and isinstance(error, UnreadableFile)):
                    yield str(error)

    def _files(self) -> Iterator[Path]:
        for folder, subfolders, names in os.walk(self._folder):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            for name in sorted(names):
                unfinished = name.startswith(".") or name.lower().endswith(UNFINISHED_SUFFIXES)
                if not unfinished and name.upper() != "DICOMDIR":
                    yield Path(folder, name)

    def _take(self, path: Path, state: str, *, first_try: bool) -> None:
        listing = find_studies([path])
        for image in (image for study in listing.studies for image in study.images):
            content = read_bytes(image)
            # Some copiers set a file's full size first, and fill it in afterwards.
            if _state(path) != state or (first_try and content.endswith(bytes(65536))):
                return
            self._inbox.take(content, Path(image.path).name)
        if listing.problems and not _is_bystander(path):
            raise UnreadableFile(listing.problems[0])
        self._inbox.received.add_watched_file(state)
        self._taken.add(state)


def _is_bystander(path: Path) -> bool:
    """A sound file of another kind, such as a dose record or a note."""
    try:
        read_header(path)
    except UnreadableFile as error:
        if isinstance(error.__cause__, UnknownFormat):
            return path.suffix.lower() not in IMAGE_SUFFIXES
        return isinstance(error.__cause__, NotAnImage)
    return False


def _state(path: Path) -> str | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return digest(str(path), status.st_size, status.st_mtime_ns)
