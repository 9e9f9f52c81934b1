"""The same patient's earlier studies, to compare with."""

from contextlib import suppress

from radassist.drafting.draft import Status
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.records.audit import Action, audit
from radassist.workflow.events import Event
from radassist.workflow.images import StudyImages
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


class Prior:
    """An earlier study, with only what was signed about it: never a draft or unsigned text."""

    def __init__(self, study: Study, services: Services) -> None:
        self.study, records = study, services.records
        self.history = records.reports.history(study.key)
        self.draft = records.draft(study.key)
        """For the views, and the way up."""
        self._jobs = Jobs(services.post)
        self.images = StudyImages(study, services, self._jobs)
        # The reading has already said so if the disk is full, which must not hide the prior.
        with suppress(RadAssistError):
            audit(records.database, Action.OPENED, study.key, services.settings.reader_name)

    def close(self) -> None:
        self._jobs.cancel()
        self.images.changed.clear()


class Comparison:
    """Which earlier study hangs alongside. Once one does, only the reader swaps it."""

    def __init__(self, study: Study, services: Services) -> None:
        self._study, self._services = study, services
        self.earlier: list[Study] = []
        """Latest first."""
        self.prior: Prior | None = None
        self._put_away = False
        self.changed = Event[()]()
        self.refresh()

    def refresh(self) -> None:
        """Earlier studies may arrive, grow or be deleted while this one is open."""
        earlier = self._services.records.earlier_studies(self._study)
        if earlier == self.earlier:
            return
        self.earlier, prior = earlier, self.prior
        same = next((study for study in earlier if prior and study.key == prior.study.key), None)
        if prior and same:
            prior.study = same
            prior.images.update(same)
            self.changed.emit()
        else:
            self._open(None if self._put_away else self._best())

    def toggle(self) -> None:
        self._put_away = self.prior is not None
        self._open(None if self._put_away else self._best())

    def step(self) -> None:
        """To the next older study, and from the oldest to the latest."""
        if not self.prior:
            self.toggle()
        elif len(self.earlier) > 1:
            self._open(self.earlier[(self.earlier.index(self.prior.study) + 1) % len(self.earlier)])

    def close(self) -> None:
        self.changed.clear()
        self._open(None)

    def _open(self, study: Study | None) -> None:
        if self.prior:
            self.prior.close()
        self.prior = Prior(study, self._services) if study else None
        if self.prior:
            self.prior.images.changed.connect(lambda _: self.changed.emit())
        self.changed.emit()

    def _best(self) -> Study | None:
        """The latest, passing over those that were declined or retracted, as a knee would be."""
        records = self._services.records

        def comparable(study: Study) -> bool:
            draft, history = records.draft(study.key), records.reports.history(study.key)
            if history and history.retraction:
                return False
            return draft is None or draft.status is Status.DRAFTED

        return next(filter(comparable, self.earlier), next(iter(self.earlier), None))
