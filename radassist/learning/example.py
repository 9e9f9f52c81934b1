"""One image of a data set, with what is known about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from radassist.language.tags import Side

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
    labels: dict[str, float] = field(default_factory=dict)
    """Tags and auxiliary targets. One that is left out is unknown, not absent."""
    boxes: tuple[tuple[str, Box], ...] = ()
    sides: dict[str, Side] = field(default_factory=dict)
    findings: str = ""
    impression: str = ""
    age: int | None = None
    sex: str | None = None
    projection: str | None = None
    """AP or PA."""


def frontal(examples: Iterable[Example], split: Split) -> list[Example]:
    return [example for example in examples if example.split == split and not example.lateral]
