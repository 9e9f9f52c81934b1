"""A training recipe, as read from TOML."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from radassist.errors import RadAssistError

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A misspelt key is an error, not a silent default."""


class DataRecipe(Section):
    """Folders, relative to `--data`."""

    collections: tuple[str, ...]
    lungs: str
    limit: Count | None = None
    """Use at most this many images of each split of each collection, for a trial run."""


class EncoderRecipe(Section):
    checkpoint: str = "facebook/dinov2-small"
    size: Count = 252
    epochs: tuple[Rate, ...] = ()
    """One entry an epoch: its image size as a share of `size`. None leaves the encoder frozen."""
    batch: Count = 32
    learning_rate: Rate = 1e-4
    layer_decay: Rate = 0.8
    drop_path: Share = 0.1


class Recipe(Section):
    name: str
    data: DataRecipe
    seed: int = 0
    encoder: EncoderRecipe = EncoderRecipe()


def read_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (OSError, UnicodeDecodeError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"Cannot read the recipe {path}: {error}") from error
