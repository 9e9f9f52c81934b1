"""The pixels of an open study, loaded in the background."""

from functools import partial

from radassist.imaging.study import ImageHeader, Study
from radassist.workflow.events import Event
from radassist.workflow.image_cache import LoadedImage
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


class StudyImages:
    """Both mappings are by index into the study's images. One in neither is still loading."""

    def __init__(self, study: Study, services: Services, jobs: Jobs) -> None:
        self._services, self._jobs = services, jobs
        self._asked: dict[int, ImageHeader] = {}
        self.loaded: dict[int, LoadedImage] = {}
        self.problems: dict[int, str] = {}
        self.changed = Event[int]()
        self.update(study)

    def update(self, study: Study) -> None:
        """Load the images that are new, and try again those that could not be read."""
        cache, workers = self._services.images, self._services.file_workers
        for index, header in enumerate(study.images):
            if self._asked.get(index) == header and index not in self.problems:
                continue
            self._asked[index] = header
            self.problems.pop(index, None)
            done, failed = partial(self._keep, index, header), partial(self._fail, index, header)
            if cache.ready(header):
                done(cache.load(header))
            else:
                self._jobs.start(workers, partial(cache.load, header), done, failed)

    def _keep(self, index: int, header: ImageHeader, image: LoadedImage) -> None:
        if header == self._asked[index]:
            self.loaded[index] = image
            self.changed.emit(index)

    def _fail(self, index: int, header: ImageHeader, problem: str) -> None:
        if header == self._asked[index]:
            self.loaded.pop(index, None)
            self.problems[index] = problem
            self.changed.emit(index)
