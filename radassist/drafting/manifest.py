"""What a model folder says about itself."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from radassist.errors import RadAssistError
from radassist.language.tags import TAGS, State

FORMAT = 1
MANIFEST = "manifest.json"


class TagRule(Struct, frozen=True, kw_only=True):
    """From the tag head's logit to a probability, and from that to a state."""

    scale: float
    offset: float
    checked: bool
    absent_below: float
    present_from: float
    side_from: float | None = None
    """The share of attention on one side from which that side is named. None names no side."""

    def probability(self, logit: float) -> float:
        return float((1 + np.tanh((self.scale * logit + self.offset) / 2)) / 2)

    def state(self, probability: float) -> State:
        if not self.checked:
            return State.UNCHECKED
        if probability >= self.present_from:
            return State.PRESENT
        return State.ABSENT if probability < self.absent_below else State.UNSURE


class GateRule(Struct, frozen=True, kw_only=True):
    usual_distance: float
    """From the training chests; nearly every chest in validation is within it."""
    max_distance: float
    lateral_weights: bytes = b""
    """Little-endian float32: a bias, then a weight for each pixel of a thumbnail."""


class Preprocessing(Struct, frozen=True):
    size: int


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    checkpoint: str
    """The DINOv2 weights that the encoder started from."""
    preprocessing: Preprocessing
    targets: tuple[str, ...]
    """The tag head's outputs, in order."""
    tags: dict[str, TagRule]
    anteroposterior_from: float | None
    """The logit from which the pixels say AP. None where the training data did not say."""
    gate: GateRule
    drafter: str
    """A folder under `drafters`."""
    data: dict[str, dict[str, int]]
    """Frontal images in each split of each collection."""
    scores: dict[str, Any]


class Versioned(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    try:
        text = (folder / MANIFEST).read_bytes()
        if msgspec.json.decode(text, type=Versioned).format > FORMAT:
            raise RadAssistError(f"The model in {folder} needs a newer release of RadAssist.")
        manifest = msgspec.json.decode(text, type=Manifest)
    except (OSError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"{folder} is not a model folder: {error}") from error
    if tuple(manifest.tags) != tuple(TAGS):
        raise RadAssistError(f"The model in {folder} has other tags than this release.")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
