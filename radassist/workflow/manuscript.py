"""The report being written, with what the reader has decided along the way."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from radassist.drafting.draft import Finding
from radassist.language.slots import Role, Style
from radassist.language.tags import State
from radassist.records.entries import Work
from radassist.reporting.findings import findings_as_reported
from radassist.reporting.passages import Passage, match_passages
from radassist.reporting.report import Heading, Report
from radassist.workflow.events import Event


class Manuscript:
    work: Work
    passages: tuple[Passage, ...]

    def __init__(self, work: Work, *, begun: bool) -> None:
        self.changed = Event[()]()
        self.start_over(work, begun=begun)

    def start_over(self, work: Work, *, begun: bool = False) -> None:
        self.begun = begun
        """A study that was only looked at stays new, and nothing is stored for it."""
        self._clock_zero = time.monotonic() - work.seconds
        self._decided: dict[Report, tuple[Mapping[str, State], Style | None]] = {}
        self._claims: dict[int, frozenset[tuple[Heading, str]]] = {}
        """By the hash of each text so far, for undo and redo."""
        self._keep(work)
        self.unsaved = False
        self.changed.emit()

    @property
    def timed(self) -> Work:
        return replace(self.work, seconds=time.monotonic() - self._clock_zero)

    @property
    def stated(self) -> set[str]:
        """The tags that the text says are there."""
        return {tag for passage in self.passages for tag in passage.tags(Role.ASSERT)}

    @property
    def final(self) -> Work:
        """To be signed. Until then a box outlasts its finding, so that undo brings both back."""
        stated = self.stated
        return replace(self.timed, boxes={t: b for t, b in self.work.boxes.items() if t in stated})

    def as_reported(self, findings: Sequence[Finding]) -> tuple[Finding, ...]:
        return findings_as_reported(findings, self.work.answers, self.passages)

    def passage_at(self, position: int) -> Passage | None:
        return next((p for p in self.passages if p.start <= position <= p.end), None)

    def type(self, report: Report) -> None:
        """Undo and redo arrive as text, and bring back what was decided when it read so."""
        answers, style = self._decided.get(report, (self.work.answers, self.work.style))
        claimed = self._claims.get(hash(report))
        if claimed is None:
            claimed = self.work.claimed | self.echoes(report, apart_from=self.work.report)
        self.begun = True
        self.update(
            replace(self.work, report=report, answers=dict(answers), style=style, claimed=claimed)
        )

    def echoes(self, report: Report, *, apart_from: Report) -> set[tuple[Heading, str]]:
        """The statements in the model's very words that one text has, and the other has not."""
        passages = match_passages(report, self.work.written)
        stated = (p for p in passages if p.untouched and p.role is not Role.CONFIRM)
        return {p.key for p in stated if p.text not in apart_from.section(p.heading)}

    def decide(self, work: Work) -> None:
        """A step of the reader's that may change more than the text."""
        for step in (self.work, work):
            if step.style:
                self._decided[step.report] = step.answers, step.style
        self.begun = True
        self.update(work)

    def update(self, work: Work) -> None:
        """A change that does not by itself begin the report."""
        self._keep(work)
        self.unsaved = self.begun
        self.changed.emit()

    def note_viewed(self, image: int) -> None:
        """Stored with the next change: looking is no reason to write to the disk."""
        self.work = replace(self.work, viewed=self.work.viewed | {image})

    def _keep(self, work: Work) -> None:
        self.passages = match_passages(work.report, work.written, work.claimed)
        standing = frozenset(
            (h, text) for h, text in work.claimed if text in work.report.section(h)
        )
        self.work = replace(work, claimed=standing)
        self._claims[hash(work.report)] = standing
