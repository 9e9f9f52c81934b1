"""Images gathered into studies, with each instance counted once."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from radassist.imaging.files import Problem, UnreadableFile, hash_content, reading
from radassist.imaging.originals import open_original
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.sources import locate
from radassist.imaging.study import ImageHeader, Study

SAMPLE_BYTES = 16_384
SAME_PICTURE_WITHIN = 4
"""Mean difference in grey levels, which leaves room for lossy compression."""


class StudyGroups:
    def __init__(self, report: Callable[[Problem], None]) -> None:
        self._report = report
        self._studies: dict[str, Study] = {}
        self._images: dict[str, dict[str, ImageHeader]] = {}

    def add(self, study: Study) -> None:
        """A study of one image."""
        (image,) = study.images
        key = study.key
        known = self._studies.get(key)
        self._studies[key] = fill_in(known, study) if known else study
        images = self._images.setdefault(key, {})
        first = images.get(image.fingerprint)
        try:
            kept = self._choose(first, image) if first else image
        except UnreadableFile as error:
            self._report(error.problem)
        else:
            images[kept.fingerprint] = kept

    def studies(self) -> list[Study]:
        return [
            replace(study, images=tuple(self._images[key].values()))
            for key, study in self._studies.items()
        ]

    def _choose(self, first: ImageHeader, second: ImageHeader) -> ImageHeader:
        """Between two files that claim to be one instance. Only unlike files are decoded."""
        (first_size, first_sample), (second_size, second_sample) = map(sample, (first, second))
        if (first_size, first_sample) == (second_size, second_sample):
            return first
        shown = preview(second)
        try:
            difference = abs(preview(first) - shown).mean()
        except UnreadableFile as error:
            self._report(error.problem)
            return second
        if difference > SAME_PICTURE_WITHIN:
            # An anonymiser gave two exposures the same UIDs. Neither may be lost.
            with open_original(second) as (stream, _):
                return replace(second, fingerprint=hash_content(stream))
        # The smaller may be compressed with loss.
        return second if second_size > first_size else first


def sample(image: ImageHeader) -> tuple[int, bytes]:
    """The file's size, and a piece from the middle of its pixels."""
    path = Path(image.path)
    with reading(path):
        source = locate(path)
        with source.open() as stream:
            stream.seek(source.size // 2)
            return source.size, stream.read(SAMPLE_BYTES)


def preview(image: ImageHeader) -> NDArray[np.int16]:
    radiograph = load_radiograph(image)
    return radiograph.table()[radiograph.stored[::8, ::8]].astype(np.int16)


def fill_in(study: Study, other: Study) -> Study:
    """Take from another image of the study what the earlier ones left out."""
    missing = {
        name: getattr(other, name) for name, value in vars(study).items() if value in ("", None)
    }
    return replace(study, **missing, priority=max(study.priority, other.priority))
