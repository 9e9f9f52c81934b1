"""The pixels of the open study, loaded in the background."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from radassist.imaging.radiograph import Radiograph, load_radiograph
from radassist.imaging.study import ImageHeader, Study
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


@dataclass(frozen=True)
class LoadedImage:
    radiograph: Radiograph
    display: NDArray[np.uint8]
    """Under the default window."""


class StudyImages:
    """Both mappings are by index into the study's images. One in neither is still loading."""

    def __init__(self, study: Study, services: Services, jobs: Jobs) -> None:
        self.loaded: dict[int, LoadedImage] = {}
        self.problems: dict[int, str] = {}
        self.changed = Event[int]()
        for index, header in enumerate(study.images):
            done, failed = partial(self._keep, index), partial(self._fail, index)
            jobs.start(services.file_workers, partial(_load, header), done, failed)

    def _keep(self, index: int, image: LoadedImage) -> None:
        self.loaded[index] = image
        self.changed.emit(index)

    def _fail(self, index: int, problem: str) -> None:
        self.problems[index] = problem
        self.changed.emit(index)


def _load(header: ImageHeader) -> LoadedImage:
    radiograph = load_radiograph(header)
    return LoadedImage(radiograph, radiograph.display())
