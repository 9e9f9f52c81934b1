"""How much of its drafts the model's readers kept, over time, and what they corrected most."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby

from radassist.records.corrections.changes import Mistake
from radassist.records.corrections.log import CorrectionLog
from radassist.records.store import Records

_STANDING = """signed_on >= ? AND NOT EXISTS (
    SELECT 1 FROM signed_reports AS later
    WHERE kind = 'retraction' AND later.study_key = own.study_key AND later.number > own.number
)"""
_TALLIES = f"""SELECT signed_on, model_version, count(*), sum(edited + removed + added = 0),
    sum(kept), sum(edited), sum(removed), sum(added), sum(seconds)
FROM report_changes AS own WHERE model_version IS NOT NULL AND {_STANDING}
GROUP BY signed_on, model_version ORDER BY signed_on"""
_MISTAKES = (
    f"SELECT tag, kind, count(*) FROM finding_changes AS own WHERE {_STANDING} GROUP BY 1, 2"
)


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    @classmethod
    def for_span(cls, span: timedelta) -> "Step":
        return cls.DAY if span.days < 42 else cls.WEEK if span.days < 2 * 365 else cls.MONTH

    def start(self, day: date) -> date:
        if self is Step.MONTH:
            return day.replace(day=1)
        return day - timedelta(day.weekday()) if self is Step.WEEK else day


@dataclass(frozen=True)
class Tally:
    reports: int = 0
    unchanged: int = 0
    kept: int = 0
    """Sentences, as are the next three."""
    edited: int = 0
    removed: int = 0
    added: int = 0
    seconds: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Tally(*(mine + theirs for mine, theirs in pairs))

    @property
    def kept_share(self) -> float:
        """Of the drafts' sentences, those that were signed word for word."""
        return self.kept / (self.kept + self.edited + self.removed or 1)

    @property
    def unchanged_share(self) -> float:
        return self.unchanged / (self.reports or 1)

    @property
    def mean_seconds(self) -> float:
        return self.seconds / (self.reports or 1)


@dataclass(frozen=True)
class Acceptance:
    """Of the reports that began as a draft, and were not retracted."""

    step: Step
    periods: dict[date, Tally]
    """By first day, in order. One with no report is left out."""
    models: dict[str, Tally]
    """By version, in the order of their first use."""
    first_used: dict[str, date]
    corrected: dict[str, Counter[Mistake]]
    """By tag, the most corrected first."""

    @property
    def total(self) -> Tally:
        return sum(self.models.values(), Tally())


def acceptance(records: Records, since: date = date.min) -> Acceptance:
    CorrectionLog(records).complete_changes()
    rows = [
        (date.fromisoformat(day), model, Tally(*counts))
        for day, model, *counts in records.database.query(_TALLIES, since.isoformat())
    ]
    step = Step.for_span(rows[-1][0] - rows[0][0]) if rows else Step.DAY
    periods = {
        start: sum((tally for *_, tally in group), Tally())
        for start, group in groupby(rows, lambda row: step.start(row[0]))
    }
    models, first_used = defaultdict[str, Tally](Tally), dict[str, date]()
    for day, model, tally in rows:
        models[model] += tally
        first_used.setdefault(model, day)
    mistakes = defaultdict[str, Counter[Mistake]](Counter)
    for tag, kind, count in records.database.query(_MISTAKES, since.isoformat()):
        mistakes[tag][Mistake(kind)] = count
    corrected = dict(sorted(mistakes.items(), key=lambda item: -item[1].total()))
    return Acceptance(step, periods, dict(models), first_used, corrected)
