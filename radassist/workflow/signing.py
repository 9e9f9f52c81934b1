"""One study's signatures: the report, its addenda, a retraction, and the calls that they need."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime

from radassist.drafting.draft import Draft
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.language.tags import TAGS
from radassist.records.entries import SignedReport, Statement, Work
from radassist.reporting.calls import Call
from radassist.reporting.checks import OpenItem, OpenItems, open_items, unfinished
from radassist.reporting.critical import critical_results
from radassist.reporting.passages import match_passages
from radassist.reporting.report import Report
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services

CALL_ADDENDUM = "Communication of a critical result."


def require_review(
    items: Sequence[OpenItem],
    despite: Collection[OpenItem],
    results: Sequence[str],
    calls: Sequence[Call],
) -> tuple[Call, ...]:
    """Each open item must be in `despite`, which shows that the reader has seen it.

    Gives the call for each critical result. Any other is about words that have since gone.
    """
    made = {call.result: call for call in calls}
    if not {item.text for item in items} <= {item.text for item in despite} or {*results} - {*made}:
        raise OpenItems(items, results)
    return tuple(made[result] for result in results)


def record_call(services: Services, key: str, call: Call) -> None:
    """Settle a pending call. It follows the report as an addendum."""
    reader, now = services.settings.reader_name, datetime.now(UTC)
    addendum = Statement(text=CALL_ADDENDUM, reader=reader, signed_at=now, calls=(call,))
    services.records.reports.record_calls(key, addendum)


class Signatures:
    def __init__(self, key: str, services: Services) -> None:
        self._key, self._services, self._reports = key, services, services.records.reports
        self.addendum = self._reports.unsigned_addendum(key)
        """The one being written."""
        self.unsaved = False
        self.reload()

    def reload(self) -> None:
        self.history = self._reports.history(self._key)
        self.late_calls = self._reports.late_calls(self._key)

    @property
    def signed(self) -> SignedReport | None:
        """The report that stands."""
        return self.history.report if self.history and not self.history.retraction else None

    @property
    def images_covered(self) -> int | None:
        """How many images the study had when it was last signed for."""
        counts = (entry.images for entry in self._entries if entry.images is not None)
        return max(counts, default=None)

    def results_in(self, text: Report) -> tuple[str, ...]:
        """Its critical results, but for those that an earlier signature has dealt with."""
        found = critical_results(match_passages(text, ()), self._services.settings.critical_results)
        dealt_with = {call.result for entry in self._entries for call in entry.calls}
        return tuple(result for result in found if result not in dealt_with)

    def open_items(self, study: Study, manuscript: Manuscript) -> Iterator[OpenItem]:
        """Of the report or, once that is signed, of the addendum."""
        work = manuscript.work
        if self.signed:
            addendum = Report(self.addendum)
            left = unfinished(addendum, match_passages(addendum, ()))
            yield from (OpenItem(item.text) for item in left)
        else:
            asked = [s for s in work.written if s.confirm and s.slot.tags[0] not in work.answers]
            settings = self._services.settings
            yield from open_items(
                work.report,
                manuscript.passages,
                asked=asked,
                critical=settings.critical_results,
                normal_report=settings.normal_report,
            )
            for tag in sorted(work.boxes.keys() - manuscript.stated):
                yield OpenItem(f"Boxed, but not in the report: {TAGS[tag].label.lower()}")
        for index in range(self.images_covered or 0, len(study.images)):
            if index not in work.viewed:
                yield OpenItem(f"Not viewed: image {index + 1}")

    def write_addendum(self, text: str) -> None:
        self.addendum, self.unsaved = text, True

    def save(self) -> None:
        self._reports.save_addendum(self._key, self.addendum)
        self.unsaved = False

    def sign(
        self, study: Study, work: Work, draft: Draft | None, reader: str, calls: tuple[Call, ...]
    ) -> None:
        now, images = datetime.now(UTC), len(study.images)
        signed = SignedReport(
            **vars(work), reader=reader, signed_at=now, draft=draft, calls=calls, images=images
        )
        self._reports.sign(self._key, signed)
        self.reload()

    def sign_addendum(self, study: Study, reader: str, calls: tuple[Call, ...]) -> None:
        text, now, images = self.addendum.strip(), datetime.now(UTC), len(study.images)
        addendum = Statement(text=text, reader=reader, signed_at=now, calls=calls, images=images)
        self._reports.add_addendum(self._key, addendum)
        self.addendum, self.unsaved = "", False
        self.reload()

    def retract(self, reason: str, reader: str) -> None:
        if not reason.strip():
            raise RadAssistError("Give the reason for the retraction.")
        if self.addendum.strip():
            raise RadAssistError("First sign the addendum that you are writing, or delete it.")
        statement = Statement(text=reason.strip(), reader=reader, signed_at=datetime.now(UTC))
        self._reports.retract(self._key, statement)
        self.addendum, self.unsaved = "", False
        self.reload()

    @property
    def _entries(self) -> tuple[SignedReport | Statement, ...]:
        return (self.signed, *self.history.addenda) if self.history and self.signed else ()
