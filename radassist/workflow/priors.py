"""The same patient's earlier studies, to compare with."""

from radassist.drafting.draft import Status
from radassist.imaging.study import Study
from radassist.records.store import Records
from radassist.workflow.images import StudyImages
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


class Prior:
    """An earlier study, with only what was signed about it: never a draft or unsigned text."""

    def __init__(self, study: Study, services: Services) -> None:
        self.study = study
        self.history = services.records.reports.history(study.key)
        self.draft = services.records.draft(study.key)
        """For the views, and the way up."""
        self._jobs = Jobs(services.post)
        self.images = StudyImages(study, services, self._jobs)

    @property
    def retracted(self) -> bool:
        return bool(self.history and self.history.retraction)

    def close(self) -> None:
        self._jobs.cancel()
        self.images.changed.clear()


def best_prior(earlier: list[Study], records: Records) -> Study | None:
    """The latest, passing over those that were declined or retracted, as a knee would be."""

    def comparable(study: Study) -> bool:
        draft, history = records.draft(study.key), records.reports.history(study.key)
        if history and history.retraction:
            return False
        return draft is None or draft.status is Status.DRAFTED

    return next(filter(comparable, earlier), next(iter(earlier), None))
