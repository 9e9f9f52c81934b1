"""A site's model is a whole folder, which starts as a copy of another."""

import shutil
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from radassist.drafting.manifest import read_manifest, write_manifest
from radassist.drafting.model import Model
from radassist.records.models import copy_model

NAME = "site"


def start_folder(model: Model, folder: Path) -> None:
    """A copy to change, without the card and the scores, which were of the original."""
    shutil.rmtree(folder, ignore_errors=True)
    copy_model(model.folder, folder)
    (folder / "README.md").unlink(missing_ok=True)
    write_manifest(folder, replace(read_manifest(folder), name=NAME, scores={}))


def withhold_sides(folder: Path, tags: Collection[str]) -> None:
    manifest = read_manifest(folder)
    sideless = {tag: replace(manifest.tags[tag], side_from=None) for tag in tags}
    write_manifest(folder, replace(manifest, tags=manifest.tags | sideless))
