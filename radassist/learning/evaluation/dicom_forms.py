"""The data set's images as other devices would store them, to score the whole DICOM path."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid

from radassist.learning.example import Example

TOP = 4095


@dataclass(frozen=True)
class Form:
    rows: int
    width: float = 1.0
    """Of the window, as a share of the image's range."""
    centre: float = 0.5
    inverted: bool = False

    def write(self, example: Example, folder: Path) -> Path:
        """At the aspect ratio of the original, in 12 bits, with nothing about the view."""
        with Image.open(example.path) as image:
            columns = round(self.rows * image.width / image.height * example.aspect)
            resized = image.convert("L").resize((columns, self.rows), Image.Resampling.BICUBIC)
        levels = np.rint(np.linspace(0, TOP, 256)).astype("<u2")
        dataset = Dataset()
        dataset.file_meta = FileMetaDataset()
        dataset.SOPClassUID = uid.ComputedRadiographyImageStorage
        dataset.Modality = "CR"
        dataset.set_pixel_data(
            (levels[::-1] if self.inverted else levels)[np.asarray(resized)],
            "MONOCHROME1" if self.inverted else "MONOCHROME2",
            bits_stored=12,
        )
        dataset.WindowCenter = round(TOP * (1 - self.centre if self.inverted else self.centre))
        dataset.WindowWidth = round(TOP * self.width)
        path = folder / f"{example.path.name}.dcm"
        dataset.save_as(path, enforce_file_format=True)
        return path


FORMS = {
    "1024 rows, MONOCHROME1": Form(1024, inverted=True),
    "600 rows, window 80% wide": Form(600, width=0.8),
    "800 rows, window 150% wide and off centre": Form(800, width=1.5, centre=0.6),
}
