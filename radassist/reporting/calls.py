"""Whether, and to whom, a critical result was passed on."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from radassist.errors import RadAssistError


class Outcome(StrEnum):
    TOLD = "told"
    KNOWN = "known"
    PENDING = "call pending"


@dataclass(frozen=True)
class Call:
    result: str
    """Its name in the site's list."""
    outcome: Outcome
    person: str = ""
    at: datetime | None = None
    """In the reader's time zone."""

    def __post_init__(self) -> None:
        if self.outcome is Outcome.TOLD and not (self.person.strip() and self.at):
            raise RadAssistError(f"Say who was told of the {self.result}, and when.")

    @property
    def sentence(self) -> str:
        if self.outcome is Outcome.TOLD and self.at:
            when = f"{self.at.day} {self.at:%b %Y at %H:%M}"
            what = f"communicated to {self.person.strip()} on {when}"
        else:
            what = "already known" if self.outcome is Outcome.KNOWN else "call pending"
        return f"Critical result ({self.result}): {what}."
