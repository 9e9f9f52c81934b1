"""A training recipe, as read from TOML."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from radassist.errors import RadAssistError
from radassist.locations import shipped

Name = Annotated[str, Meta(pattern=r"^[\w-]+$")]
Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Section(Struct, forbid_unknown_fields=True, kw_only=True):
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
    """Each epoch's image size, as a share of `size`. Without any, the encoder stays frozen."""
    batch: Count = 32
    learning_rate: Rate = 1e-4
    layer_decay: Rate = 0.8
    drop_path: Share = 0.1


class HeadsRecipe(Section):
    epochs: Count = 8
    learning_rate: Rate = 1e-3
    dropout: Share = 0.2
    gate_images: Count = 250
    """For each kind of image that the gate tells apart."""


class CalibrationRecipe(Section):
    checked_from: Share = 0.70
    """The validation AUROC below which a tag is unchecked."""
    critical_misses: Share = 0.09
    """The share of critical findings that may be neither stated nor asked about."""
    side_accuracy: Share = 0.93


class DrafterRecipe(Section):
    name: Name = "coattention"
    width: Count = 128
    hidden: Count = 256
    vocabulary: Annotated[int, Meta(ge=257)] = 700
    epochs: Count = 16
    learning_rate: Rate = 3e-3
    dropout: Share = 0.2


class Recipe(Section):
    name: Name
    data: DataRecipe
    seed: int = 0
    encoder: EncoderRecipe = field(default_factory=EncoderRecipe)
    heads: HeadsRecipe = field(default_factory=HeadsRecipe)
    calibration: CalibrationRecipe = field(default_factory=CalibrationRecipe)
    drafter: DrafterRecipe = field(default_factory=DrafterRecipe)


def read_recipe(name: str) -> Recipe:
    """From a file, or by the name of a recipe that ships."""
    included = shipped("models") / "recipes" / f"{name}.toml"
    path = included if included.is_file() and not Path(name).is_file() else Path(name)
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (OSError, UnicodeDecodeError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"Cannot read the recipe {path}: {error}") from error
