"""What the sentence plan is made from, and what it makes."""

from dataclasses import dataclass
from enum import StrEnum

from radassist.language.tags import Side, State


class Section(StrEnum):
    FINDINGS = "findings"
    IMPRESSION = "impression"


class Style(StrEnum):
    CONCISE = "concise"
    PROSE = "prose"
    STRUCTURED = "structured"
    """By organ."""


class Zone(StrEnum):
    UPPER = "upper"
    MIDDLE = "middle"
    LOWER = "lower"


class Role(StrEnum):
    """What a sentence does with its tags. It does one of these only."""

    ASSERT = "assert"
    CONFIRM = "confirm"
    DENY = "deny"
    ROUTINE = "routine"
    """A normal statement that no checked tag supports. It has no tags."""


class Topic(StrEnum):
    """What a sentence is about, which its tags alone do not always tell."""

    FINDING = "finding"
    HEART = "heart"
    MEDIASTINUM = "mediastinum"
    LUNGS = "lungs"
    """The lungs are clear: every checked lung tag is denied."""
    NEGATIVES = "negatives"
    """Denies its tags by name."""
    BONES = "bones"
    SUMMARY = "summary"
    """The impression of a study without an acute finding."""


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What the model, or the reader, holds about one tag."""

    tag: str
    state: State
    side: Side | None = None
    zone: Zone | None = None


@dataclass(frozen=True, kw_only=True)
class Slot:
    """What one sentence must say."""

    section: Section
    role: Role
    topic: Topic
    tags: tuple[str, ...] = ()
    side: Side | None = None
    zone: Zone | None = None
    anteroposterior: bool = False
    """Heart size is qualified, since an AP film magnifies it."""
    optional: bool = False
    """The drafter's stop decision may leave it out."""
