"""Images made ready to show, with the last few kept so that the next study opens at once."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from radassist.imaging.radiograph import Radiograph, load_radiograph
from radassist.imaging.study import ImageHeader, Study

IMAGES_KEPT = 6
SMALLEST_LEVEL = 256


@dataclass(frozen=True, eq=False)
class LoadedImage:
    radiograph: Radiograph
    levels: tuple[NDArray[np.uint16], ...]
    """The stored values, then copies of half the size each, all at the full bit depth."""


class ImageCache:
    """For the thread that owns the models. A header's fingerprint tells a changed file apart."""

    def __init__(self, workers: Executor) -> None:
        self._workers = workers
        self._kept: dict[ImageHeader, Future[LoadedImage]] = {}

    def load(self, header: ImageHeader) -> Future[LoadedImage]:
        """A failure is not kept: the disc may be back by the next try."""
        future = self._kept.pop(header, None)
        if future is None or future.cancelled() or (future.done() and future.exception()):
            future = self._workers.submit(load_image, header)
        self._kept[header] = future
        if len(self._kept) > IMAGES_KEPT:
            del self._kept[next(iter(self._kept))]
        return future

    def preload(self, study: Study) -> None:
        for header in study.images[: IMAGES_KEPT // 2]:
            self.load(header)

    def clear(self) -> None:
        self._kept.clear()


def load_image(header: ImageHeader) -> LoadedImage:
    radiograph = load_radiograph(header)
    shutter = None if radiograph.shutter_grey is None else len(radiograph.modality_values)
    levels = [radiograph.stored]
    while max(levels[-1].shape) >= 2 * SMALLEST_LEVEL:
        levels.append(_halve(levels[-1], shutter))
    return LoadedImage(radiograph, tuple(levels))


def _halve(stored: NDArray[np.uint16], shutter: int | None) -> NDArray[np.uint16]:
    """The mean of each two by two block. An odd last row or column stands for its own block."""
    rows, columns = stored.shape
    if rows % 2 or columns % 2:
        stored = np.pad(stored, ((0, rows % 2), (0, columns % 2)), mode="edge")
    pairs = np.add(stored[::2], stored[1::2], dtype=np.uint32)
    half: NDArray[np.uint16] = ((pairs[:, ::2] + pairs[:, 1::2] + 2) >> 2).astype(np.uint16)
    if shutter is not None:
        # The shutter's index is no brightness, so a mean with it would draw a false rim.
        covered = (stored[::2] == shutter) | (stored[1::2] == shutter)
        half[covered[:, ::2] | covered[:, 1::2]] = shutter
    return half
