"""A training recipe, as read from TOML."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.locations import shipped

Name = Annotated[str, Meta(pattern=r"^[\w-]+$")]
Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Weight = Annotated[float, Meta(ge=0)]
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
    batch: Count = 24
    learning_rate: Rate = 7e-5
    layer_decay: Rate = 0.85
    drop_path: Share = 0.05
    change_kept: Rate = 1.0
    """Below 1, the weights end only that share of the way from the published to the tuned ones."""


class HeadsRecipe(Section):
    epochs: Count = 8
    learning_rate: Rate = 1e-3
    dropout: Share = 0.2
    gate_images: Count = 250
    """For each kind of image that the gate tells apart."""


class CalibrationRecipe(Section):
    checked_from: Share = 0.70
    """The validation AUROC below which a tag is unchecked."""
    unchecked: tuple[Annotated[str, Meta(pattern=f"^({'|'.join(TAGS)})$")], ...] = ()
    """Whatever their AUROC."""
    critical_misses: Share = 0.09
    """The share of critical findings that may be neither stated nor asked about."""
    side_accuracy: Share = 0.93


class RewardRecipe(Section):
    """Self-critical training, after the drafter has learned word by word. The rest are weights."""

    epochs: Count = 1
    learning_rate: Rate = 5e-4
    findings: Weight = 0
    cider: Weight = 0
    sentence_critic: Weight = 0
    order_critic: Weight = 0


class DrafterRecipe(Section):
    architecture: Literal["coattention", "kerp", "transformer"] = "coattention"
    attention: tuple[Literal["visual", "semantic"], ...] = ("visual", "semantic")
    """Of the co-attention drafter."""
    templates: Literal["written", "mined"] = "written"
    """Of KERP."""
    width: Annotated[int, Meta(ge=8, multiple_of=4)] = 128
    hidden: Count = 192
    vocabulary: Annotated[int, Meta(ge=257)] = 800
    epochs: Count = 5
    learning_rate: Rate = 6e-3
    dropout: Share = 0.1
    self_critical: RewardRecipe | None = None


class Recipe(Section):
    name: Name
    data: DataRecipe
    seed: int = 0
    encoder: EncoderRecipe = field(default_factory=EncoderRecipe)
    heads: HeadsRecipe = field(default_factory=HeadsRecipe)
    calibration: CalibrationRecipe = field(default_factory=CalibrationRecipe)
    drafters: Annotated[dict[Name, DrafterRecipe], Meta(min_length=1)] = field(
        default_factory=lambda: {"coattention": DrafterRecipe()}
    )
    """The first is the model's default."""


def read_recipe(name: str) -> Recipe:
    """From a file, or by the name of a recipe that ships."""
    path = included(name) if included(name).is_file() and not Path(name).is_file() else Path(name)
    try:
        return msgspec.convert(read_tables(path), Recipe)
    except (OSError, UnicodeDecodeError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"Cannot read the recipe {path}: {error}") from error


def read_tables(path: Path) -> dict[str, Any]:
    """`base` names a shipped recipe, to whose tables this one adds."""
    tables: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    if "base" in tables:
        tables = merged(read_tables(included(tables.pop("base"))), tables)
    return tables


def included(name: str) -> Path:
    return shipped("models") / "recipes" / f"{name}.toml"


def merged(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: merged(base.get(key), value) for key, value in changes.items()}
    return changes
