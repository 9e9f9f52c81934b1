"""The running app's link to the hospital."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import load_network
from radassist.exchange.network.servers import Network, Pacs
from radassist.imaging.study import Study
from radassist.records.outbox import KEY_IMAGES, Outbox
from radassist.records.received import Received
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.pacs.background import Background, load_and_route
from radassist.workflow.pacs.threads import Threads
from radassist.workflow.reading import Reading
from radassist.workflow.workstation import Workstation

if TYPE_CHECKING:
    from radassist.workflow.pacs.hospital import Hospital

Result = TypeVar("Result")


class Link:
    def __init__(self, workstation: Workstation) -> None:
        self.workstation, self.records = workstation, workstation.records
        self.outbox = Outbox(self.records.database)
        self.received = Received(self.records)
        self.notes: dict[str, str] = {}
        """What the reader should know about the open study, by subject."""
        self.notes_changed = Event[()]()
        self._jobs = Jobs(workstation.services.post)
        self._looking = threading.Lock()
        with workstation.reporting_problems():
            load_and_route(self.records)
        self._background = Background(self.records, self._tell)
        workstation.closing.connect(self._close)
        workstation.signed.connect(self._check_queued)
        workstation.reading_changed.connect(self._look_up)
        workstation.reading_closed.connect(self._clear_notes)
        if workstation.reading:
            self._look_up(workstation.reading)

    def run(
        self,
        work: Callable[["Hospital"], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
        alive: Callable[[], bool] = lambda: True,
    ) -> None:
        """Off the window's thread. Nothing is told to a caller that is no longer `alive`."""

        def with_hospital() -> Result:
            from radassist.workflow.pacs.hospital import Hospital

            return work(Hospital(self.records, load_network()))

        self._jobs.start(
            Threads(),
            with_hospital,
            lambda result: alive() and done(result),
            lambda problem: alive() and failed(problem),
        )

    def send_report(self, study: Study) -> None:
        self.outbox.add(study, load_network().routes)
        self._check_queued(study.key)

    def send_key_images(self, study: Study, server: Pacs) -> None:
        self.outbox.add(study, [(server.name, KEY_IMAGES)])

    def check_held(self) -> int:
        """How many resends are held. One of the open study is noted, before it is signed."""
        held = self.received.held()
        if reading := self.workstation.reading:
            changes = [one.changes for one in held if one.known.key == reading.study.key]
            note = f"This study was sent again and is held for review. {'. '.join(changes)}."
            self._note(reading.study, "held", note if changes else None)
        return len(held)

    def _note(self, study: Study, subject: str, note: str | None) -> None:
        reading = self.workstation.reading
        if reading and reading.study.key == study.key and self.notes.get(subject) != note:
            self.notes = {key: text for key, text in self.notes.items() if key != subject}
            self.notes |= {subject: note} if note else {}
            self.notes_changed.emit()

    def _look_up(self, reading: Reading) -> None:
        """Asks each PACS for other reports of the open study, and for its priors."""
        self._clear_notes()
        study, archives = reading.study, self._network().sources

        def look_up(hospital: "Hospital") -> None:
            # One at a time, and none for a study that the reader has already left.
            with self._looking:
                self.received.touch(study.key)
                for server in archives:
                    if self.workstation.reading is reading:
                        self._look_in(hospital, server.name, reading)

        if archives and study.uid:
            self.run(look_up, lambda _: None, self._tell)
        self._check_queued(study.key)
        self.check_held()

    def _look_in(self, hospital: "Hospital", name: str, reading: Reading) -> None:
        post, study, server = self.workstation.services.post, reading.study, hospital.pacs(name)
        subject = "fetch the images, which have left the cache"
        try:
            if self.received.is_evicted(study.key):
                hospital.retrieve(server, study)
                post(lambda: self._show_again(reading))
            subject = "check for other reports"
            warning = hospital.report_warning(server, study)
            post(lambda: self._note(study, f"reports in {name}", warning))
            subject = "fetch earlier studies"
            if hospital.retrieve_priors(server, study):
                post(reading.state_changed.emit)
        except RadAssistError as error:
            problem = f"Could not {subject}. {error}"
            post(lambda: self._note(study, name, problem))

    def _show_again(self, reading: Reading) -> None:
        if self.workstation.reading is reading:
            reading.update_study(reading.study)

    def _check_queued(self, key: str) -> None:
        reading, report = self.workstation.reading, self.records.reports.history(key)
        if reading and reading.study.key == key:
            expected = self._network().routes and reading.study.patient.id
            due = expected and report and not report.retraction and not report.report.imported
            queued = report and any(e.number >= report.number for e in self.outbox.of_study(key))
            note = "This report has not been sent. To send it, choose PACS > Send report."
            self._note(reading.study, "unsent", note if due and not queued else None)

    def _network(self) -> Network:
        """Empty when the file is faulty, which the background work reports."""
        with suppress(RadAssistError):
            return load_network()
        return Network()

    def _clear_notes(self) -> None:
        self.notes = {}
        self.notes_changed.emit()

    def _tell(self, problem: str) -> None:
        self.workstation.services.post(lambda: self.workstation.problems_found.emit([problem]))

    def _close(self) -> None:
        self._jobs.cancel()
        self.notes_changed.clear()
        self._background.stop()
