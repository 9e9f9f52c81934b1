"""Drafting the studies that wait, while the reader is on another."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from radassist.drafting.draft import Draft
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.records.worklist import Worklist
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


class Backlog:
    """One study at a time, taken from the records: no queue grows, and a restart loses nothing.

    It has its own thread, so the open study's draft never waits in line behind it.
    """

    def __init__(self, services: Services, open_key: Callable[[], str | None]) -> None:
        self.drafting: str | None = None
        """The key of the study in hand."""
        self.finished = Event[()]()
        self._services, self._records = services, services.records
        self._worklist = Worklist(services.records.database)
        self._open_key = open_key
        self._worker = ThreadPoolExecutor(1, "backlog")
        self._jobs = Jobs(services.post)
        self._failed: set[str] = set()
        self._model_is_broken = False
        services.model_loaded.connect(self._start_over)

    def advance(self, first: str | None = None) -> None:
        """Begin one more draft: that of `first`, if it has none, or else the most urgent."""
        if self.drafting or self._model_is_broken or self._jobs.cancelled:
            return
        passed = self._failed | {self._open_key() or ""}
        if first and first not in passed and self._worklist.wants_draft(first):
            key: str | None = first
        else:
            key = self._worklist.next_to_draft(passed)
        if key and (study := self._records.study(key)):
            self.drafting = key
            self._jobs.start(
                self._worker,
                lambda: self._draft(study),
                lambda draft: self._keep(study, draft),
                lambda _: self._give_up(study),
            )

    def stop(self) -> None:
        self._jobs.cancel()
        self._worker.shutdown()
        self.drafting = None

    def _draft(self, study: Study) -> Draft:
        self._model_is_broken = True
        model = self._services.model
        self._model_is_broken = False
        return model.draft(study, style=self._services.settings.style)

    def _keep(self, study: Study, draft: Draft) -> None:
        key = study.key
        # Meanwhile the study may have been opened, begun, deleted or given another image.
        untouched = key != self._open_key() and self._worklist.wants_draft(key)
        if untouched and self._records.study(key) == study:
            self._records.save_draft(key, draft)
        self.drafting = None
        self.finished.emit()

    def _give_up(self, study: Study) -> None:
        """Opening the study tries again, and shows the cause."""
        self._failed.add(study.key)
        self.drafting = None

    def _start_over(self, model: str) -> None:
        """The drafts of a model that was upgraded or rolled back must not stay in the queue."""
        self._failed.clear()
        self._model_is_broken = False
        with suppress(RadAssistError):  # Opening a study compares the versions again.
            self._worklist.outdate_drafts(model)
