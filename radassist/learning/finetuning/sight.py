"""A model looking at a site's images, each of which is encoded once."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from radassist.drafting.draft import Correction, View
from radassist.drafting.model import Model
from radassist.drafting.perception import Percept
from radassist.drafting.preprocessing import squash
from radassist.drafting.runtime import TokenEncoder
from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.learning.stages.tokens import Tokens
from radassist.records.corrections.cases import CaseImage, TrainingCase
from radassist.records.private_files import write_private_file


@dataclass(frozen=True)
class Sighting:
    """A report, and the image of it that is learned from."""

    case: TrainingCase
    image: CaseImage
    mirrored: bool
    tokens: Path


class CachingEncoder(TokenEncoder):
    """A file for each image, so that a run resumes even after more reports were signed."""

    def __init__(self, encoder: TokenEncoder, cache: Path) -> None:
        self._encode, self.checksum = encoder, encoder.checksum
        self.folder = cache / f"tokens-{self.checksum[:12]}"

    def path(self, square: NDArray[np.uint8]) -> Path:
        return self.folder / f"{hashlib.sha256(square.tobytes()).hexdigest()[:32]}.npy"

    def __call__(self, square: NDArray[np.uint8]) -> NDArray[np.float32]:
        path = self.path(square)
        if not path.exists():
            buffer = io.BytesIO()
            np.save(buffer, self._encode(square)[0].astype(np.float16))
            write_private_file(path, buffer.getvalue())
        return np.asarray(np.load(path)[None], dtype=np.float32)


class TokenFiles:
    """As much of an array as the stages use, for more tokens than fit in memory."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.shape = (len(paths), *np.load(paths[0]).shape)

    def __getitem__(self, rows: list[int]) -> Tokens:
        return np.stack([np.load(self._paths[row]) for row in rows])

    def __iter__(self) -> Iterator[Tokens]:
        return map(np.load, self._paths)


def tokens_of(sightings: Sequence[Sighting]) -> Tokens:
    return cast(Tokens, TokenFiles([sighting.tokens for sighting in sightings]))


class CachingModel(Model):
    def __init__(self, folder: Path, cache: Path) -> None:
        super().__init__(folder)
        self.encoder = self.perception.encoder = CachingEncoder(self.perception.encoder, cache)

    def see(self, image: CaseImage) -> Percept:
        position = {True: "AP", False: "PA", None: ""}[image.anteroposterior]
        study = Study("", "", Patient(), (ImageHeader(str(image.path), view_position=position),))
        return self.perception.look(study, 0, self._case_square(image), Correction())

    def sight(self, case: TrainingCase) -> Sighting | None:
        """The first image that the model would draft from, if there is one."""
        for image in case.images:
            usable = image.view in (View.FRONTAL, None) and is_readable(image)
            if usable and not (seen := self.see(image)).verdict.reason:
                tokens = self.encoder.path(self._case_square(image))
                return Sighting(case, image, seen.mirrored, tokens)
        return None

    def _case_square(self, image: CaseImage) -> NDArray[np.uint8]:
        with Image.open(image.path) as picture:
            return squash(np.asarray(picture.convert("L")), self.manifest.preprocessing.size)


def is_readable(image: CaseImage) -> bool:
    """One damaged file must not stop a site from learning ever again."""
    try:
        with Image.open(image.path) as picture:
            picture.verify()
    except (OSError, SyntaxError):  # Pillow's error for a bad checksum.
        return False
    return True
