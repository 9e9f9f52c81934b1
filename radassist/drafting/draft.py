"""A draft: what the model found in a study and what it wrote, as plain values."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from radassist.language.slots import Assessment, Role, Slot, Style

FULL_SCALE = 32
"""The top of the colour scale, in multiples of an even spread of attention."""


class Status(StrEnum):
    DRAFTED = "drafted"
    DECLINED = "declined"
    UNREADABLE = "unreadable"


class View(StrEnum):
    FRONTAL = "frontal"
    LATERAL = "lateral"
    OTHER = "other"


@dataclass(frozen=True)
class Correction:
    """How the reader set an image right before asking for a draft: mirrored first, then turned."""

    mirrored: bool = False
    quarter_turns: int = 0
    """Clockwise."""
    inverted: bool = False

    def apply(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        turned = np.rot90(np.fliplr(pixels) if self.mirrored else pixels, -self.quarter_turns)
        return ~turned if self.inverted else turned

    def to_stored(self, grid: NDArray[np.float32]) -> NDArray[np.float32]:
        """Lay a map of the corrected image over the image as it is stored."""
        unturned = np.rot90(grid, self.quarter_turns)
        return np.fliplr(unturned) if self.mirrored else unturned


@dataclass(frozen=True)
class Heatmap:
    """Attention over a square grid that covers the whole of one stored image."""

    image: int
    """An index into the study's images."""
    weights: bytes = field(repr=False)
    """Little-endian float16, row by row."""

    @classmethod
    def of(cls, image: int, attention: NDArray[np.floating]) -> Self:
        return cls(image, attention.astype("<f2").tobytes())

    @property
    def grid(self) -> NDArray[np.float32]:
        """Sums to one."""
        flat = np.frombuffer(self.weights, "<f2").astype(np.float32)
        return flat.reshape(math.isqrt(flat.size), -1)

    @property
    def levels(self) -> NDArray[np.float32]:
        """On the one fixed, logarithmic scale: 0 for an even spread, 1 at `FULL_SCALE` times it."""
        grid = self.grid
        times_even = (grid * grid.size).clip(1, FULL_SCALE)
        return np.asarray(np.log(times_even) / math.log(FULL_SCALE), dtype=np.float32)


@dataclass(frozen=True, kw_only=True)
class Finding(Assessment):
    probability: float
    heatmap: Heatmap
    peak: tuple[float, float]
    """x and y, as fractions of the stored image."""
    box: tuple[float, float, float, float] | None = None
    """x, y, width and height, likewise."""


@dataclass(frozen=True, kw_only=True)
class Sentence:
    text: str
    slot: Slot
    heatmap: Heatmap | None = None
    """The drafter's attention over the image while it wrote this sentence."""
    tag_attention: dict[str, float] = field(default_factory=dict)
    """Its attention over the tags. Sums to one."""
    plain: bool = False
    """The project's fixed wording, not the drafter's."""

    @property
    def abnormal(self) -> bool:
        return self.slot.role is Role.ASSERT

    @property
    def confirm(self) -> bool:
        return self.slot.role is Role.CONFIRM


@dataclass(frozen=True, kw_only=True)
class Draft:
    status: Status
    model: str
    """The version of the model that made it."""
    views: tuple[View, ...]
    """One for each of the study's images."""
    reason: str | None = None
    """Why the study is declined or unreadable, or was before it was forced."""
    forced: bool = False
    problems: tuple[str, ...] = ()
    """Images that could not be read: each names its file and the cause."""
    notices: tuple[str, ...] = ()
    """What the reader should check, such as the side marker of an image that looks mirrored."""
    corrections: dict[int, Correction] = field(default_factory=dict)
    """By index into the study's images."""
    anteroposterior: bool = False
    style: Style = Style.PROSE
    findings: tuple[Finding, ...] = ()
    sentences: tuple[Sentence, ...] = ()
