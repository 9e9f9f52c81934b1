"""A signed report as it leaves the app. Every format is written from this."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self
from uuid import UUID, uuid5

from radassist.errors import RadAssistError
from radassist.imaging.study import Study, digest
from radassist.records.entries import History, Statement
from radassist.records.store import Records

NAMESPACE = UUID("6f1c0f0e-58a7-4b5d-9c35-0b7d1e2a94c1")
"""Other systems hold identifiers made from this, so neither it nor their recipes may change."""

MESSAGE_ID_LENGTH = 20


class ReportStatus(StrEnum):
    FINAL = "final"
    AMENDED = "amended"
    RETRACTED = "entered in error"


@dataclass(frozen=True)
class ReportDocument:
    """A report as of one signature: the first, an addendum's or the retraction's."""

    study: Study
    history: History

    @property
    def status(self) -> ReportStatus:
        if self.history.retraction:
            return ReportStatus.RETRACTED
        return ReportStatus.AMENDED if self.history.addenda else ReportStatus.FINAL

    @property
    def signatures(self) -> tuple[Statement, ...]:
        """Oldest first, each with the text that it signed."""
        history, report = self.history, self.history.report
        first = Statement(
            text=report.report.text,
            reader=report.reader,
            signed_at=report.signed_at,
            calls=report.calls,
        )
        return (first, *history.addenda, *filter(None, [history.retraction]))

    @property
    def latest(self) -> Statement:
        return self.signatures[-1]

    @property
    def number(self) -> int:
        """Of the latest signature, among all of the study's."""
        return self.history.number + len(self.signatures) - 1

    @property
    def versions(self) -> tuple[Self, ...]:
        """The document as of each signature. This one is the last."""
        addenda = self.history.addenda
        earlier = (
            replace(self, history=replace(self.history, addenda=addenda[:count], retraction=None))
            for count in range(len(self.signatures) - 1)
        )
        return (*earlier, self)

    @property
    def model(self) -> str | None:
        """The version of the model that drafted the report, if one wrote any of it."""
        report = self.history.report
        return report.draft.model if report.draft and report.written else None

    @property
    def identity(self) -> str:
        """The same for one signature, whenever and wherever it is exported."""
        signed = self.latest
        moment = signed.signed_at.timestamp()
        return digest(self.study.key, self.number, moment, signed.reader, signed.text)

    @property
    def message_id(self) -> str:
        return self.identity[:MESSAGE_ID_LENGTH]

    @property
    def report_id(self) -> UUID:
        """Shared by all versions, so that a later one replaces an earlier one."""
        return uuid5(NAMESPACE, self.versions[0].identity)

    @property
    def study_uid(self) -> str:
        """A PNG or JPEG has none of its own."""
        return self.study.uid or _uid(self.study.key, "study")

    def uid(self, purpose: str) -> str:
        return _uid(self.identity, purpose)


def document_of(records: Records, key: str, number: int | None = None) -> ReportDocument:
    """As it stood at one of the study's signatures: by default, the latest."""
    study, history = records.study(key), records.reports.history(key, upto=number)
    if study is None or history is None:
        raise RadAssistError("This study has no signed report.")
    return ReportDocument(study, history)


def _uid(owner: str, purpose: str) -> str:
    """PS3.5 B.2: a UUID, as one number under the root 2.25."""
    return f"2.25.{uuid5(NAMESPACE, f'{owner} {purpose}').int}"
