"""What the sentence plan is made from, and what it makes."""

from dataclasses import dataclass
from enum import StrEnum

from radassist.language.tags import TAGS, Organ, Side, State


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


class Severity(StrEnum):
    """Or size, for a finding that is spoken of as small or large."""

    MILD = "mild"
    MODERATE = "moderate"
    SEVERE = "severe"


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
    severity: Severity | None = None
    """Only ever from the reader."""
    by_reader: bool = False
    """The reader set the state."""


@dataclass(frozen=True, kw_only=True)
class Slot:
    """What one sentence must say."""

    section: Section
    role: Role
    topic: Topic
    tags: tuple[str, ...] = ()
    side: Side | None = None
    zone: Zone | None = None
    severity: Severity | None = None
    field: bool = False
    """The sentence ends in a field for the reader to fill."""
    terse: bool = False
    """Without a verb."""
    anteroposterior: bool = False
    """Heart size is qualified, since an AP film magnifies it."""
    wording: str | None = None
    """The site's own sentence for it."""
    optional: bool = False
    """The drafter's stop decision may leave it out."""

    @property
    def fixed(self) -> bool:
        """Only the plain wording will do, since reports hold nothing like it to learn from."""
        return bool(
            self.role is Role.CONFIRM or self.anteroposterior or self.severity or self.field
        )

    @property
    def organ(self) -> Organ:
        if self.tags:
            return TAGS[self.tags[0]].organ
        return Organ.BONES if self.topic is Topic.BONES else Organ.MEDIASTINUM
