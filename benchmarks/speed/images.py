"""Listing a large folder, drafting from large compressed files, and starting the command."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
import pydicom
from PIL import Image
from pydicom import uid

from benchmarks.timing import Figure, median_seconds
from radassist.drafting.draft import Status
from radassist.drafting.model import Model
from radassist.imaging.listing import find_studies
from radassist.imaging.sample import sample_radiograph
from tests.dicom_files import build_dicom, chest, encoded, pattern, save, with_syntax

FILES = 10_000
SIDE = 3000


def measure(scratch: Path) -> Iterator[Figure]:
    yield from measure_listing(scratch / "archive")
    yield from measure_drafting(scratch)
    yield Figure("`radassist --help`", 1000 * median_seconds(partial(run, "--help")), "ms")
    cold = median_seconds(partial(run, "draft", str(sample_radiograph())), 3)
    yield Figure("`radassist draft` of one study, from a cold start", cold, "s")


def run(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "radassist", *arguments], check=True, capture_output=True)


def write_archive(folder: Path, studies: int, views: int, pixels: np.ndarray) -> None:
    """Each file has the header of a real CR. The studies are spread evenly over ten folders."""
    dataset = pydicom.dcmread(sample_radiograph(), stop_before_pixels=True)
    del dataset.WindowCenter, dataset.WindowWidth
    marks = {"StudyInstanceUID": "2.25.1111111111", "SOPInstanceUID": "2.25.2222222222"}
    dataset.update(build_dicom(pixels, **marks))
    template = encoded(dataset)
    for file in range(studies * views):
        study = file // views
        path = folder / str(study % 10) / str(study) / f"IM{file}"
        path.parent.mkdir(parents=True, exist_ok=True)
        content = template.replace(b"2.25.1111111111", b"2.25.3%09d" % study)
        path.write_bytes(content.replace(b"2.25.2222222222", b"2.25.4%09d" % file))


def measure_listing(folder: Path) -> Iterator[Figure]:
    write_archive(folder, FILES // 2, 2, pattern(128, 128))

    def check(path: Path, files: int) -> None:
        assert len(find_studies([path]).studies) == files // 2

    tenth = median_seconds(partial(check, folder / "0", FILES // 10), 3)
    whole = median_seconds(partial(check, folder, FILES), 1)
    yield Figure(f"List {FILES:,} files", whole, "s", "under 15 s")
    yield Figure(f"The same, against {FILES // 10:,} files", whole / tenth, "times", "about 10")


def measure_drafting(folder: Path) -> Iterator[Figure]:
    # Noise, as from a detector, makes the files as slow to decode as real ones.
    smooth = np.asarray(Image.fromarray(chest(1)).resize((SIDE, SIDE))) * 16.0
    noise = np.random.default_rng(0).normal(0, 12, smooth.shape)
    pixels = (smooth + noise).clip(0, 4095).astype(np.uint16)
    forms = {
        "JPEG 2000": (
            uid.JPEG2000Lossless,
            imagecodecs.jpeg2k_encode(pixels, codecformat="j2k", bitspersample=12),
        ),
        "lossless JPEG": (
            uid.JPEGLosslessSV1,
            imagecodecs.jpeg8_encode(pixels, lossless=True, predictor=1, bitspersample=12),
        ),
    }
    model = Model()

    def draft(path: Path) -> None:
        assert model.draft(find_studies([path]).studies[0]).status is Status.DRAFTED

    for name, (syntax, stream) in forms.items():
        path = save(with_syntax(build_dicom(pixels, BitsStored=12), syntax, stream), folder / name)
        seconds = median_seconds(partial(draft, path), 3)
        yield Figure(f"From a {SIDE} x {SIDE} {name} file to its draft", seconds, "s")
