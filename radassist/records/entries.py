"""What the records hold."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from radassist.drafting.draft import Draft, Sentence
from radassist.language.slots import Style
from radassist.language.tags import State
from radassist.reporting.calls import Call
from radassist.reporting.report import Heading, Report


class Progress(StrEnum):
    NEW = "new"
    IN_PROGRESS = "in progress"
    SIGNED = "signed"
    DECLINED = "declined"


@dataclass(frozen=True)
class DrawnBox:
    """Where the reader says that a finding is."""

    image: int
    """An index into the study's images."""
    box: tuple[float, float, float, float]
    """x, y, width and height, as fractions of the stored image."""


@dataclass(frozen=True, kw_only=True)
class Work:
    """A report as far as the reader has taken it."""

    report: Report
    written: tuple[Sentence, ...] = ()
    """Every sentence that the model has put in it, by the draft or by a redraft."""
    claimed: frozenset[tuple[Heading, str]] = frozenset()
    """Sentences that the reader put in and that equal one of those. They are never rewritten."""
    answers: dict[str, State] = field(default_factory=dict)
    """What the reader last set each tag to. Where the text differs, it is right."""
    boxes: dict[str, DrawnBox] = field(default_factory=dict)
    """By tag."""
    style: Style | None = None
    """Of the model's sentences. None until there are some."""
    viewed: frozenset[int] = frozenset()
    """The images that have been on the screen."""
    seconds: float = 0.0
    """How long the study has been open."""


@dataclass(frozen=True, kw_only=True)
class SignedReport(Work):
    """An entry of the correction log."""

    reader: str
    signed_at: datetime
    draft: Draft | None
    """As the reader first saw it, with the model's version."""
    calls: tuple[Call, ...] = ()
    """Who was told of each critical result. Not part of the text: show each one's `sentence`."""
    images: int | None = None
    """How many the study had. None for a report that was signed elsewhere."""
    imported: bool = False
    """Signed elsewhere: `signed_at` is the time of the import."""


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What follows a signed report: an addendum, or the reason for a retraction."""

    text: str
    reader: str
    signed_at: datetime
    calls: tuple[Call, ...] = ()
    images: int | None = None
    """How many the study had, if the reader had it open."""


@dataclass(frozen=True, kw_only=True)
class History:
    """A study's latest report, and all that has been signed about that report."""

    report: SignedReport
    addenda: tuple[Statement, ...] = ()
    retraction: Statement | None = None
    number: int = 1
    """Of the report, among the study's signatures. Its statements have the next numbers."""


@dataclass(frozen=True)
class PendingCall:
    """A critical result that was signed before anyone had been told."""

    study_key: str
    result: str
    reader: str
    since: datetime
