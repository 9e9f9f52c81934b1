"""Taking in an image, from its last byte to the moment when it may be acknowledged."""

import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pydicom

from benchmarks.timing import Figure, median_seconds
from radassist.exchange.network.inbox import Inbox
from radassist.imaging.sample import sample_radiograph
from radassist.records.store import Records

REPEATS = 9


def measure(scratch: Path) -> Iterator[Figure]:
    dataset = pydicom.dcmread(sample_radiograph())
    if dataset.file_meta.TransferSyntaxUID.is_compressed:
        dataset.decompress()
    files = []
    for _ in range(REPEATS):
        dataset.SOPInstanceUID = pydicom.uid.generate_uid()
        dataset.save_as(file := io.BytesIO())
        files.append(file.getvalue())
    what = f"Check, store and list a received image of {len(files[0]) / 1e6:.0f} MB"
    with closing(Records(scratch / "records")) as records:
        inbox = Inbox(records)
        yield Figure(what, 1000 * median_seconds(lambda: inbox.take(files.pop()), REPEATS), "ms")
