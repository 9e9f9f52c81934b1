"""The state of the app: the worklist, and the study being read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.records.worklist import Worklist
from radassist.workflow.backlog import Backlog
from radassist.workflow.corrections.keeping import keep_signed_reports
from radassist.workflow.events import Event
from radassist.workflow.intake import Intake
from radassist.workflow.pacs.accessions import AccessionFetcher
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services
from radassist.workflow.worklist import WorklistView


class Workstation:
    """For the thread that `services.post` calls on, unless a method says otherwise."""

    def __init__(self, services: Services) -> None:
        self.services, self.records = services, services.records
        self.reading: Reading | None = None
        self.worklist = WorklistView(services)
        self.intake = Intake(services)
        self.backlog = Backlog(services, lambda: self._open_key)
        self.closed = False
        self._rows = Worklist(self.records.database)
        self._skipped: set[str] = set()
        self._preloaded: Study | None = None

        self.reading_changed = Event[Reading]()
        self.reading_closed = Event[()]()
        """No study is open any more."""
        self.signed = Event[str]()
        """A study's key, after a signature, an addendum or a retraction."""
        self.problems_found = Event[Sequence[str]]()
        self.closing = Event[()]()
        """The records are still open."""

        self.intake.problems_found.connect(self.problems_found.emit)
        self.worklist.failed.connect(lambda problem: self.problems_found.emit([problem]))
        self.worklist.changed.connect(self._work_ahead)
        self.backlog.finished.connect(self._work_ahead)
        keep_signed_reports(self)
        self._fetcher = AccessionFetcher(self)

    @property
    def reader(self) -> str:
        return self.services.settings.reader_name

    @property
    def busy(self) -> bool:
        """The reader is waiting: for a first study, or for the open one's images or draft."""
        if (reading := self.reading) is None:
            return self.intake.pending > 0
        arrived = reading.images.loaded.keys() | reading.images.problems.keys()
        return reading.drafting or len(arrived) < len(reading.study.images)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """List the studies there and read the most urgent. With none, resume unfinished work."""
        asked_during = self._occupation

        def listed(keys: list[str]) -> None:
            with self.reporting_problems():
                # A slow listing must not take away a study that was opened or typed in since.
                if self._occupation == asked_during and (key := self._rows.first_of(keys)):
                    self.read(key)
            self.refresh()

        if paths:
            self.intake.take(paths, listed)
        elif not self.reading and (key := self._rows.first_in_progress()):
            with self.reporting_problems():
                self.read(key)

    def add_studies(self, studies: Iterable[Study]) -> None:
        """Safe from any thread. They are stored when this returns, and appear soon after."""
        self.records.add_studies(studies)
        self.services.post(self.refresh)

    def open_accession(self, accession: str) -> None:
        """Until it is here, no study stays open: the RIS has moved on to another patient."""
        try:
            if self._fetcher.fetch(accession):
                self.save()
                self._put_away()
            else:
                self.read(self.records.by_accession(accession).key)
        except RadAssistError as error:
            self.problems_found.emit([str(error)])
            self.save()
            self._put_away()
            raise

    def read(self, key: str) -> None:
        """If the open report cannot be saved, this raises and that report stays open."""
        if key == self._open_key:
            return
        study = self.records.study(key)
        if study is None:
            raise RadAssistError("That study has been deleted.")
        self.save()
        reading = Reading(study, self.services)
        if self.reading:
            if not self.reading.signed:
                self._skipped.add(self.reading.study.key)
            self.reading.close()
        self.reading, self._preloaded = reading, None
        self._skipped.discard(key)
        reading.stored.connect(self.worklist.refresh)
        reading.recorded.connect(lambda: self.signed.emit(key))
        self.reading_changed.emit(reading)
        reading.state_changed.connect(self._work_ahead_soon)
        reading.images.changed.connect(lambda _: self._work_ahead_soon())
        self._work_ahead_soon()

    @property
    def upcoming(self) -> Study | None:
        """The first study in the list that is still to read. Those skipped come last."""
        here = {self._open_key or ""}
        first = self.worklist.first_to_read
        row = first(self._skipped | here) or first(here)
        return row.study if row else None

    def read_next(self) -> bool:
        """False when nothing else is left to read."""
        if study := self.upcoming:
            self.read(study.key)
        return study is not None

    def step(self, rows: int) -> None:
        """Read the study that many rows below the open one."""
        here = self.worklist.position(self._open_key or "")
        there = 0 if here is None else here + rows
        if 0 <= there < len(self.worklist) and (row := self.worklist.row(there)):
            self.read(row.study.key)

    def refresh(self) -> None:
        """Catch up with the records, which any thread or process may have changed."""
        if self.closed:
            return
        with self.reporting_problems():
            if reading := self.reading:
                study = self.records.study(reading.study.key)
                if study is None:
                    self.forget([reading.study.key])
                elif study != reading.study:
                    reading.update_study(study)
                else:
                    reading.follow_signature()
            self.worklist.refresh()
            self._work_ahead()

    def forget(self, keys: Iterable[str]) -> None:
        """Let go of studies that have been deleted. Nothing of theirs is saved."""
        self.services.images.clear()
        if self._open_key in set(keys):
            self._put_away()
        self.worklist.refresh()

    def save(self) -> None:
        if self.reading:
            self.reading.save()

    def close(self) -> None:
        """Unsaved text is dropped: `save` first."""
        if self.closed:
            return
        self.closed = True
        self.closing.emit()
        if self.reading:
            self.reading.close()
        self.intake.close()
        self.backlog.stop()
        self.worklist.close()
        self.services.close()

    @contextmanager
    def reporting_problems(self) -> Iterator[None]:
        """Turns an error meant for the user into `problems_found`."""
        try:
            yield
        except RadAssistError as error:
            self.problems_found.emit([str(error)])

    @property
    def _open_key(self) -> str | None:
        return self.reading.study.key if self.reading else None

    @property
    def _occupation(self) -> tuple[object, ...]:
        reading = self.reading
        begun = reading and reading.manuscript.begun and reading.report
        return (reading.study.key, begun, reading.signatures.addendum) if reading else ()

    def _put_away(self) -> None:
        if self.reading:
            self.reading.close()
            self.reading = None
            self.reading_closed.emit()

    def _work_ahead_soon(self) -> None:
        """After the open study has been painted."""
        self.services.post(self._work_ahead)

    def _work_ahead(self) -> None:
        """Prepare the next study and draft the rest, but only while the open one wants nothing."""
        if self.closed or self.busy:
            return
        with self.reporting_problems():
            upcoming = self.upcoming
            if upcoming and self.reading and upcoming != self._preloaded:
                self._preloaded = upcoming
                self.services.images.preload(upcoming)
            self.backlog.advance(upcoming.key if upcoming else None)
