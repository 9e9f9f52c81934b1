"""The state of the app: the studies, and the one being read."""

import getpass
from collections.abc import Sequence
from pathlib import Path

from radassist.imaging.listing import Listing, find_studies
from radassist.records.entries import ListedStudy, Progress
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services


class Workstation:
    def __init__(self, services: Services) -> None:
        self._services, self._records = services, services.records
        self._jobs = Jobs(services.post)
        self.reader = getpass.getuser()
        self.studies: dict[str, ListedStudy] = {}
        """By key, in order of arrival."""
        self.reading: Reading | None = None

        self.studies_changed = Event[()]()
        self.progress_changed = Event[str]()
        self.reading_changed = Event[Reading]()
        self.problems_found = Event[Sequence[str]]()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """List the studies there and read the first. With no paths, resume unfinished work."""
        asked_during = self.reading

        def find() -> tuple[Listing, list[ListedStudy]]:
            listing = find_studies(paths, cancelled=lambda: self._jobs.cancelled)
            self._records.add_studies(listing.studies)
            return listing, self._records.worklist()

        def found(result: tuple[Listing, list[ListedStudy]]) -> None:
            listing, worklist = result
            self.studies = {listed.study.key: listed for listed in worklist}
            self.studies_changed.emit()
            keys = [study.key for study in listing.studies]
            if not paths:
                keys = [k for k, s in self.studies.items() if s.progress is Progress.IN_PROGRESS]
            elif listing.problems or not keys:
                problems = [str(problem) for problem in listing.problems]
                self.problems_found.emit(problems or ["No images were found there."])
            # A slow listing must not take away a study that the reader has opened since.
            if keys and self.reading is asked_during:
                self.read(min(keys, key=lambda k: self.studies[k].progress is Progress.SIGNED))

        self._jobs.start(
            self._services.file_workers,
            find,
            found,
            lambda problem: self.problems_found.emit([problem]),
        )

    def read(self, key: str) -> None:
        """If the open report cannot be saved, this raises and that report stays open."""
        study = self.studies[key].study
        if self.reading and self.reading.study == study:
            return
        self.save()
        reading = Reading(study, self._services)
        if self.reading:
            self.reading.close()
        self.reading = reading
        reading.stored.connect(lambda: self._update_progress(key))
        self.reading_changed.emit(reading)

    def save(self) -> None:
        if self.reading:
            self.reading.save()

    def close(self) -> None:
        """Unsaved text is dropped: `save` first."""
        self._jobs.cancel()
        if self.reading:
            self.reading.close()
        self._services.close()

    def _update_progress(self, key: str) -> None:
        listed = self._records.listed(key)
        if listed and listed != self.studies[key]:
            self.studies[key] = listed
            self.progress_changed.emit(key)
