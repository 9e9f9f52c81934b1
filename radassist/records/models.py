"""The site's models: each is a whole folder, so that it outlives an upgrade, and one is active."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from radassist.drafting.devices import Device
from radassist.errors import RadAssistError
from radassist.locations import home, shipped
from radassist.records.private_files import write_private_file
from radassist.records.tuning import Tuning, read_tuning, write_tuning
from radassist.versioned import read_versioned

FORMAT = 1
SHIPPED = "shipped"
"""Stands for whichever model the installed release ships."""
MODEL_FILES = ("*.json", "*.onnx", "*.safetensors", "drafters/*/*", "LICENSE", "README.md")


class Activations(Struct, frozen=True):
    format: int = FORMAT
    versions: tuple[str, ...] = ()
    """Oldest first. The last is active, and before the first the shipped model was."""


@dataclass(frozen=True)
class StoredModel:
    version: str
    folder: Path
    added: datetime
    tuning: Tuning | None


class ModelVersions:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or home()) / "models"
        self._activations = self.folder / "active.json"

    def stored(self) -> list[StoredModel]:
        """The newest first. A damaged one does not hide the others."""
        models = []
        for folder in filter(Path.is_dir, self.folder.glob("[!.]*")):
            added, tuning = datetime.fromtimestamp(folder.stat().st_mtime, UTC), None
            with suppress(RadAssistError):
                tuning = read_tuning(folder)
            models.append(StoredModel(folder.name, folder, added, tuning))
        return sorted(models, key=lambda model: model.added, reverse=True)

    def active(self) -> str:
        return (SHIPPED, *self._history())[-1]

    def previous(self) -> str | None:
        """What `roll_back` would return to."""
        return (None, SHIPPED, *self._history())[-2]

    def folder_of(self, version: str) -> Path:
        return shipped("models") if version == SHIPPED else self.folder / version

    def add(self, source: Path) -> str:
        """Copy a model folder in, whole or not at all. Adding it again keeps the one copy."""
        version = version_of(source)
        if Path(version).name != version or version.startswith("."):
            raise RadAssistError(f"The name of the model in {source} cannot be a folder's name.")
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        tuning, folder = read_tuning(source), self.folder / version
        if not folder.exists():
            with TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
                copy_model(source, Path(scratch) / version)
                (Path(scratch) / version).rename(folder)
        elif tuning:
            write_tuning(folder, tuning)
        return version

    def activate(self, name: str) -> str:
        """By its version, or a start of it that no other has. It must load."""
        version = self._resolve(name)
        version_of(self.folder_of(version))
        history: tuple[str, ...] = ()
        with suppress(RadAssistError):  # Choosing a model is also how a damaged list is mended.
            if version == self.active():
                return version
            history = self._history()
        self._write((*history, version))
        return version

    def roll_back(self) -> str:
        """Undo the last activation. Returns the version that is active now."""
        previous = self.previous()
        if previous is None:
            raise RadAssistError("There is nothing to roll back: the shipped model is active.")
        version_of(self.folder_of(previous))
        self._write(self._history()[:-1])
        return previous

    def base_folder(self) -> Path:
        """What tuning starts from: the active model as it was before any tuning.

        So a retracted report or a deleted patient leaves nothing in the next model.
        """
        active = self.folder_of(self.active())
        tuning = read_tuning(active)
        if tuning and tuning.base_shipped:
            return shipped("models")
        bases = (m.folder for m in self.stored() if tuning and m.version == tuning.base)
        return next(bases, active)

    def outdated(self) -> bool:
        """Whether the active model was tuned from another shipped model, and none from this one."""
        tuning = read_tuning(self.folder_of(self.active()))
        if not tuning or not tuning.base_shipped:
            return False
        bases = {model.tuning.base for model in self.stored() if model.tuning}
        return version_of(shipped("models")) not in bases

    def _resolve(self, name: str) -> str:
        versions = [SHIPPED, *(model.version for model in self.stored())]
        matches = [name] if name in versions else [v for v in versions if v.startswith(name)]
        if len(matches) != 1:
            raise RadAssistError(
                f"{'More than one' if matches else 'No'} model has the version '{name}'. "
                "'radassist models' lists them."
            )
        return matches[0]

    def _history(self) -> tuple[str, ...]:
        if not self._activations.exists():
            return ()
        try:
            return read_versioned(self._activations, Activations, FORMAT).versions
        except RadAssistError as error:
            raise RadAssistError(
                f"{error} Choose a model with 'radassist models activate VERSION'."
            ) from error

    def _write(self, versions: tuple[str, ...]) -> None:
        write_private_file(self._activations, msgspec.json.encode(Activations(versions=versions)))


def active_model_folder() -> Path | None:
    """None while the shipped model is active."""
    versions = ModelVersions()
    return None if (active := versions.active()) == SHIPPED else versions.folder_of(active)


def version_of(folder: Path) -> str:
    """Loads the model, so it raises for one that cannot draft."""
    from radassist.drafting.model import Model

    return Model(folder, device=Device.CPU).version


def copy_model(source: Path, target: Path) -> None:
    for pattern in MODEL_FILES:
        for file in filter(Path.is_file, source.glob(pattern)):
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with file.open("rb") as original, copy.open("wb") as written:
                shutil.copyfileobj(original, written)
                written.flush()
                os.fsync(written.fileno())
