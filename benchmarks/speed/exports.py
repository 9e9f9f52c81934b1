"""Writing a report in each format: by the command, from its start to its exit, and from Python."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import Figure, median_seconds
from radassist.exchange.formats import Format
from radassist.records.store import Records
from radassist.workflow.exporting import Exporter
from tests import signed_reports
from tests.dicom_files import chest

SENTENCES = {"short": 5, "long": 500}
IMAGE_SIZE = 3000


def measure(scratch: Path) -> Iterator[Figure]:
    pixels = np.asarray(Image.fromarray(chest()).resize((IMAGE_SIZE,) * 2), np.uint16) * 16
    output = scratch / "exported"
    with closing(Records()) as records:
        for name, sentences in SENTENCES.items():
            study = signed_reports.write_study(
                scratch / name, pixels, AccessionNumber=name, PatientID=name, BitsStored=12
            )
            records.add_studies([study])
            records.reports.sign(study.key, signed_reports.signed(_text(sentences)))
            exporter = Exporter(records, study, "Benchmark")
            for format in Format:
                key_images = format is Format.PDF
                what = f"Export {sentences} sentences as {format}"
                what += f" with a key image from {IMAGE_SIZE} x {IMAGE_SIZE}" * key_images
                command = [sys.executable, "-m", "radassist", "export", name, "--format", format]
                run = partial(subprocess.run, [*command, "-o", str(output)], check=True)
                yield Figure(f"{what}, command", 1000 * median_seconds(run, 3), "ms")
                save = partial(exporter.save_signed, output, format, key_images=key_images)
                yield Figure(f"{what}, Python", 1000 * median_seconds(save), "ms")


def _text(sentences: int) -> str:
    """No two sentences are the same, so that none is read from a cache."""
    findings = (f"The left pleural effusion is {n} mm deep." for n in range(1, sentences))
    return f"FINDINGS:\n{' '.join(findings)}\n\nIMPRESSION:\nLeft pleural effusion."
