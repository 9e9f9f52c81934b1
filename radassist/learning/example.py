"""One image of a data set, with what is known about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from radassist.language.tags import TAGS, Side

Split = Literal["train", "val", "test"]
Box = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the image."""


@dataclass(frozen=True)
class Example:
    collection: str
    study: str
    patient: str
    split: Split
    path: Path
    source: int = 0
    """Which of the recipe's folders it is from."""
    lateral: bool = False
    aspect: float = 1
    """How much wider the original was than the stored image, at the same height."""
    labels: dict[str, float] = field(default_factory=dict)
    """Tags and auxiliary targets. One that is left out is unknown, not absent."""
    trust: dict[str, float] = field(default_factory=dict)
    """How much each label counts in training, where that is less than 1."""
    boxes: tuple[tuple[str, Box], ...] = ()
    sides: dict[str, Side] = field(default_factory=dict)
    findings: str = ""
    impression: str = ""
    age: int | None = None
    sex: str | None = None
    projection: str | None = None
    """AP or PA."""

    def side(self, tag: str) -> Side | None:
        """From the report, or from the half of the image that holds the middle of each box."""
        if not TAGS[tag].sided:
            return None
        centres = [x + width / 2 for name, (x, _, width, _) in self.boxes if name == tag]
        sides = {Side.RIGHT if centre < 0.5 else Side.LEFT for centre in centres}
        return Side.BILATERAL if len(sides) > 1 else next(iter(sides), self.sides.get(tag))


def frontal(examples: Iterable[Example], split: Split) -> list[Example]:
    return [example for example in examples if example.split == split and not example.lateral]
