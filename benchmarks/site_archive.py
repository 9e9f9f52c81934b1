"""Open-i as a site's archive: imported, tuned on and measured as a site would do it."""

import csv
import os
import random
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from radassist.language.tags import TAGS
from radassist.learning.collections import read_collection
from radassist.learning.example import Example, Split, frontal
from radassist.learning.finetuning.sight import CachingModel
from radassist.learning.metrics import MIN_POSITIVES, auroc
from radassist.locations import home
from radassist.records.corrections.cases import CaseImage
from radassist.records.database import now
from radassist.records.models import ModelVersions
from radassist.records.store import Records
from radassist.workflow.corrections.importing import import_reports


def studies(data: Path, split: Split) -> list[Example]:
    """One frontal image of each, in a fixed random order."""
    examples = frontal(read_collection(data / "openi"), split)
    first = list({example.study: example for example in reversed(examples)}.values())
    return random.Random(0).sample(first, len(first))


@contextmanager
def new_site(seed: int) -> Iterator[None]:
    """Empty records. The site's key is seeded, since it decides which patients are held out."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, RADASSIST_HOME=folder):
        with closing(Records()) as records, records.database.transaction() as connection:
            key = random.Random(seed).randbytes(32)
            connection.execute("REPLACE INTO site_key VALUES (1, ?, ?)", (key, now()))
        yield


def import_archive(examples: Sequence[Example]) -> None:
    """Only the text and the pixels: the site never sees Open-i's own codes."""
    with TemporaryDirectory(dir=home()) as scratch, closing(Records()) as records:
        table, images = Path(scratch) / "reports.csv", Path(scratch) / "images"
        images.mkdir()
        for example in examples:
            shutil.copy(example.path, images)
        with table.open("w", newline="", encoding="utf-8") as file:
            rows = [(e.path.name, e.findings, e.impression, "Reader") for e in examples]
            csv.writer(file).writerows([("accession", "findings", "impression", "reader"), *rows])
        imported = import_reports(records, table, images)
    if imported.refused:
        print(imported.summary, imported.refused[0])


def active_model(cache: Path) -> CachingModel:
    versions = ModelVersions()
    return CachingModel(versions.folder_of(versions.active()), cache)


def aurocs(model: CachingModel, examples: Sequence[Example]) -> dict[str, float]:
    """Against the collection's own codes, for the tags that have enough positives."""
    scores = np.array([model.see(CaseImage(path=e.path)).probabilities for e in examples])
    truth = np.array([[example.labels[tag] == 1 for tag in TAGS] for example in examples])
    return {
        tag: auroc(truth[:, n], scores[:, n])
        for n, tag in enumerate(TAGS)
        if truth[:, n].sum() >= MIN_POSITIVES
    }
