"""A reduced copy of each signed image, so that learning outlives the source files."""

import io
import shutil
from pathlib import Path

import numpy as np
from msgspec import json
from numpy.typing import NDArray
from PIL import Image

from radassist.drafting.draft import Correction
from radassist.records.database import to_json
from radassist.records.private_files import write_private_file
from radassist.records.store import Records

KEPT_FOLDER = "kept"
SHORT_SIDE = 518
"""RAD-DINO's input, the largest of the encoders that a recipe can name."""


class KeptPixels:
    def __init__(self, records: Records) -> None:
        self._records = records

    def folder(self, key: str) -> Path:
        return self._records.folder / KEPT_FOLDER / key[:2] / key

    def path(self, key: str, image: int) -> Path:
        return self.folder(key) / f"{image}.png"

    def kept(self, key: str) -> dict[int, Correction]:
        """How each was turned before it was kept, by index into the study's images."""
        sql = "SELECT image, correction FROM kept_images WHERE study_key = ? ORDER BY image"
        return {
            image: json.decode(correction, type=Correction)
            for image, correction in self._records.database.query(sql, key)
            if self.path(key, image).exists()
        }

    def keep(
        self, key: str, image: int, display: NDArray[np.uint8], correction: Correction
    ) -> None:
        png, row = io.BytesIO(), (key, image, to_json(correction))
        reduced(correction.apply(display)).save(png, "PNG", compress_level=3)
        # Within the transaction, so that no file is written for a patient just deleted.
        with self._records.database.transaction() as connection:
            connection.execute("REPLACE INTO kept_images VALUES (?, ?, ?)", row)
            write_private_file(self.path(key, image), png.getvalue())

    def discard(self, key: str) -> None:
        if self.folder(key).exists():
            shutil.rmtree(self.folder(key))

    def discard_strays(self) -> None:
        # Listed first, so that a study which is signed meanwhile is not taken for one.
        found = {folder.name for folder in (self._records.folder / KEPT_FOLDER).glob("*/*/")}
        known = {key for (key,) in self._records.database.query("SELECT key FROM studies")}
        for key in found - known:
            self.discard(key)


def reduced(display: NDArray[np.uint8]) -> Image.Image:
    picture = Image.fromarray(display)
    if (scale := SHORT_SIDE / min(picture.size)) >= 1:
        return picture
    size = round(picture.width * scale), round(picture.height * scale)
    return picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=2.0)
