"""What the records hold."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from radassist.drafting.draft import Draft, Sentence
from radassist.imaging.study import Study
from radassist.language.tags import State
from radassist.reporting.report import Report


class Progress(StrEnum):
    NEW = "new"
    IN_PROGRESS = "in progress"
    SIGNED = "signed"
    DECLINED = "declined"


@dataclass(frozen=True)
class ListedStudy:
    study: Study
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Work:
    """A report as far as the reader has taken it."""

    report: Report
    written: tuple[Sentence, ...] = ()
    """Every sentence that the model has put in it, by the draft or by a redraft."""
    answers: dict[str, State] = field(default_factory=dict)
    """The reader's last answer to each question, by tag. Where the text differs, it is right."""
    seconds: float = 0.0
    """How long the study has been open."""


@dataclass(frozen=True, kw_only=True)
class SignedReport(Work):
    """An entry of the correction log."""

    reader: str
    signed_at: datetime
    draft: Draft | None
    """As the reader first saw it, with the model's version."""


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What follows a signed report: an addendum, or the reason for a retraction."""

    text: str
    reader: str
    signed_at: datetime


@dataclass(frozen=True, kw_only=True)
class History:
    """All that has been signed about one study."""

    report: SignedReport
    addenda: tuple[Statement, ...] = ()
    retraction: Statement | None = None
