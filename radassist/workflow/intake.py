"""Listing files and folders into the worklist, with progress and a way to cancel."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services

SECONDS_BETWEEN_PROGRESS = 0.1
STUDIES_PER_WRITE = 200
SECONDS_BETWEEN_WRITES = 0.005


class Intake:
    """Requests are taken in turn, on a thread that no image waits for."""

    def __init__(self, services: Services) -> None:
        self.pending = 0
        self.progress = (0, 0)
        """Files looked at, and files known of."""
        self.changed = Event[()]()
        self.problems_found = Event[Sequence[str]]()
        self._records, self._post = services.records, services.post
        self._worker = ThreadPoolExecutor(1, "intake")
        self._jobs = Jobs(services.post)
        self._cancelled = threading.Event()
        self._last_told = 0.0

    def take(self, paths: Sequence[Path], then: Callable[[list[str]], object]) -> None:
        """`then` gets the keys of the studies found, once they are stored. It must not raise."""
        cancelled = self._cancelled

        def finish(keys: list[str], problems: list[str]) -> None:
            self.pending, self.progress = self.pending - 1, (0, 0)
            self.changed.emit()
            if keys:
                then(keys)
            if problems:
                self.problems_found.emit(problems)

        self.pending += 1
        self.changed.emit()
        self._jobs.start(
            self._worker,
            lambda: self._list(paths, cancelled),
            lambda result: finish(*result),
            lambda problem: finish([], [problem]),
        )

    def cancel(self) -> None:
        self._cancelled.set()
        self._cancelled = threading.Event()

    def close(self) -> None:
        self._jobs.cancel()
        self.cancel()
        self._worker.shutdown()

    def _list(
        self, paths: Sequence[Path], cancelled: threading.Event
    ) -> tuple[list[str], list[str]]:
        from radassist.imaging.files import escape
        from radassist.imaging.listing import find_studies

        listing = find_studies(paths, self._tell_progress, cancelled.is_set)
        studies = listing.studies
        for start in range(0, max(len(studies), 1), STUDIES_PER_WRITE):
            # The pause lets the reader's edits be saved between writes. A listing that was
            # cut short is dropped, since its studies may lack images.
            if cancelled.wait(SECONDS_BETWEEN_WRITES):
                return [], []
            self._records.add_studies(studies[start : start + STUDIES_PER_WRITE])
        problems = [str(problem) for problem in listing.problems]
        if not studies and not problems:
            problems = [
                f"No images were found in {', '.join(str(escape(path)) for path in paths)}."
            ]
        return [study.key for study in studies], problems

    def _tell_progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._last_told >= SECONDS_BETWEEN_PROGRESS:
            self._last_told = time.monotonic()
            self.progress = (done, total)
            self._post(self._show_progress)

    def _show_progress(self) -> None:
        if not self._jobs.cancelled:
            self.changed.emit()
