"""A whole model folder, from the findings of one model and the sentences of a site."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from radassist.drafting.manifest import write_manifest
from radassist.drafting.model import Model
from radassist.drafting.phrasebook.book import Phrasebook
from radassist.records.models import copy_model

NAME = "site"


def start_folder(model: Model, folder: Path) -> None:
    """A copy to change, without the card and the scores, which were of the original."""
    shutil.rmtree(folder, ignore_errors=True)
    copy_model(model.folder, folder)
    (folder / "README.md").unlink(missing_ok=True)
    write_manifest(folder, replace(model.manifest, name=NAME, scores={}))


def phrasebook_of(model: Model) -> Phrasebook:
    return model.phrasebook


def write_phrasebook(phrasebook: Phrasebook, folder: Path) -> None:
    phrasebook.write(folder)
