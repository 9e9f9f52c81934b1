"""Images made ready to show, with the last few kept so that the next study opens at once."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass
from threading import Lock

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
    """Safe to use from any thread. A header's fingerprint tells a replaced file apart."""

    def __init__(self, workers: Executor) -> None:
        self._workers = workers
        self._lock = Lock()
        self._kept: dict[ImageHeader, Future[LoadedImage]] = {}
        self._ahead: list[Future[LoadedImage]] = []

    def ready(self, header: ImageHeader) -> bool:
        """Whether `load` would return at once."""
        kept = self._kept.get(header)
        return kept is not None and kept.done() and not kept.exception()

    def load(self, header: ImageHeader) -> LoadedImage:
        """Waits for a load that is under way. A failed one is tried again: the disc may be back."""
        with self._lock:
            kept = self._kept.pop(header, None)
            if kept and kept.done() and kept.exception():
                kept = None
            future = self._kept[header] = kept or Future()
            if len(self._kept) > IMAGES_KEPT:
                del self._kept[next(iter(self._kept))]
        if not kept:
            try:
                future.set_result(load_image(header))
            except Exception as error:
                future.set_exception(error)
        return future.result()

    def preload(self, study: Study) -> None:
        """In place of the study that was last asked for, if its turn has not come yet."""
        self._cancel_preloading()
        headers = study.images[: IMAGES_KEPT // 2]
        self._ahead = [self._workers.submit(self.load, header) for header in headers]

    def clear(self) -> None:
        self._cancel_preloading()
        with self._lock:
            self._kept.clear()

    def _cancel_preloading(self) -> None:
        while self._ahead:
            self._ahead.pop().cancel()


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
