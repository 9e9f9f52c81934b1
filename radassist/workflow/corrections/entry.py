"""One study's entry in the correction log, as values and as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.language.tags import TAGS, Side, State
from radassist.records.corrections.changes import Basis, Mistake
from radassist.records.corrections.log import CorrectionLog
from radassist.records.entries import DrawnBox, Statement
from radassist.records.store import Records
from radassist.reporting.corrections import Fate, SentenceChange


@dataclass(frozen=True)
class ChangedFinding:
    tag: str
    drafted: State | None
    signed: State
    side: Side | None
    mistake: Mistake | None


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    accession: str
    reader: str
    signed_at: datetime
    seconds: float
    imported: bool
    model: str | None
    draft: tuple[str, ...]
    text: str
    sentences: tuple[SentenceChange, ...]
    findings: tuple[ChangedFinding, ...]
    boxes: dict[str, DrawnBox]
    addenda: tuple[Statement, ...]
    retraction: Statement | None

    def lines(self) -> Iterator[str]:
        when = f"{self.signed_at.astimezone():%d %b %Y, %H:%M}"
        if self.imported:
            yield f"Signed elsewhere by {self.reader}, and imported on {when}."
        else:
            yield f"Signed by {self.reader} on {when}, after {duration(self.seconds)}."
        yield f"Drafted by model {self.model}." if self.draft else "There was no draft."
        if self.retraction:
            yield f"Retracted by {self.retraction.reader}. Nothing is learned from it."
        yield ""
        for change in self.sentences:
            yield f"{change.fate:<8} {change.after or change.before}"
            if change.fate is Fate.EDITED:
                yield f"{'  from':<8} {change.before}"
        if self.findings or self.boxes:
            yield ""
        for one in self.findings:
            now = ", ".join(filter(None, (one.signed, one.side)))
            why = f" ({one.mistake})" if one.mistake else ""
            yield f"{TAGS[one.tag].label}: {one.drafted or 'not drafted'} → {now}{why}"
        for tag, drawn in self.boxes.items():
            x, y, width, height = drawn.box
            yield (
                f"{TAGS[tag].label}: box on image {drawn.image + 1}"
                f" at {x:.0%}, {y:.0%}, of {width:.0%} × {height:.0%}"
            )


def log_entry(records: Records, study: Study) -> LogEntry:
    """Of the study's latest report."""
    history = records.reports.history(study.key)
    if history is None:
        raise RadAssistError("This study has no signed report, so it is not in the log.")
    signed, changes = history.report, CorrectionLog(records).changes(study.key, history)
    draft = signed.draft
    drafted = {finding.tag: finding.state for finding in draft.findings} if draft else {}
    return LogEntry(
        accession=study.accession,
        reader=signed.reader,
        signed_at=signed.signed_at,
        seconds=signed.seconds,
        imported=signed.imported,
        model=draft.model if draft else None,
        draft=tuple(sentence.text for sentence in draft.sentences) if draft else (),
        text=signed.report.text,
        sentences=changes.sentences,
        findings=tuple(
            ChangedFinding(tag, drafted.get(tag), said.state, said.side, said.mistake)
            for tag, said in changes.evidence.items()
            if said.basis is Basis.CORRECTED
        ),
        boxes=signed.boxes,
        addenda=history.addenda,
        retraction=history.retraction,
    )


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
