"""The state of tuning in the app: a run, its result, and the versions to choose from."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from radassist.errors import RadAssistError
from radassist.learning.finetuning.messages import Outcome, Progress
from radassist.records.models import ModelVersions
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services
from radassist.workflow.tuning.process import TuningProcess
from radassist.workflow.tuning.versions import Listing, list_versions

CANCELLED = "Cancelled. The active model is unchanged, and the next run resumes from here."


class Tuner:
    def __init__(self, services: Services) -> None:
        self._services, self._versions = services, ModelVersions(services.records.folder)
        self._jobs = Jobs(services.post)
        self._follower = ThreadPoolExecutor(1, "tuning")
        self._chooser = ThreadPoolExecutor(1, "versions")
        self._process: TuningProcess | None = None
        self._cancelled = False

        self.listing: Listing | None = None
        self.progress: Progress | None = None
        """None unless a run is going on."""
        self.outcome: Outcome | None = None
        self.problem: str | None = None
        self.changed = Event[()]()
        self.finished = Event[()]()
        """A run has ended by itself, well or not."""

    @property
    def overridden(self) -> bool:
        """The app was started with `--model`, which outranks the active model."""
        return self._services.model_folder is not None

    def start(self) -> None:
        if self._process:
            return
        self.outcome, self.problem, self._cancelled = None, None, False
        try:
            self._process = TuningProcess(self._services.records.folder)
        except RadAssistError as error:
            self._fail(str(error))
            return
        post = self._services.post
        follow = partial(self._process.follow, lambda step: post(partial(self._advance, step)))
        self._jobs.start(self._follower, follow, self._end, self._end)
        self._advance(Progress("Starting"))

    def cancel(self) -> None:
        if self._process:
            self._cancelled = True
            self._process.stop()

    def refresh(self) -> None:
        listing = partial(list_versions, self._versions)
        self._jobs.start(self._chooser, listing, self._listed, self._fail)

    def activate(self, version: str) -> None:
        self._choose(partial(self._versions.activate, version))

    def roll_back(self) -> None:
        self._choose(self._versions.roll_back)

    def close(self) -> None:
        self.cancel()
        self._jobs.cancel()
        self.changed.clear()
        self._follower.shutdown()
        self._chooser.shutdown()

    def _choose(self, change: Callable[[], str]) -> None:
        def chosen(_: str) -> None:
            self.problem = None
            self._services.reload_model()
            self.refresh()

        self._jobs.start(self._chooser, change, chosen, self._fail)

    def _advance(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _end(self, result: Outcome | str) -> None:
        self._process = self.progress = None
        if isinstance(result, Outcome):
            self.outcome = result
        else:
            self.problem = CANCELLED if self._cancelled else result
        self.changed.emit()
        self.refresh()
        if not self._cancelled:
            self.finished.emit()

    def _listed(self, listing: Listing) -> None:
        self.listing = listing
        self.changed.emit()

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self.changed.emit()
