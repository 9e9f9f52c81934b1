"""A site's model is a whole folder, which starts as a copy of another."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from radassist.drafting.manifest import write_manifest
from radassist.drafting.model import Model
from radassist.records.models import copy_model

NAME = "site"


def start_folder(model: Model, folder: Path) -> None:
    """A copy to change, without the card and the scores, which were of the original."""
    shutil.rmtree(folder, ignore_errors=True)
    copy_model(model.folder, folder)
    (folder / "README.md").unlink(missing_ok=True)
    write_manifest(folder, replace(model.manifest, name=NAME, scores={}))
