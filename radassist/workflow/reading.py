"""One study, from opening it to signing its report."""

from collections.abc import Collection, Mapping, Sequence

from radassist.drafting.draft import Correction, Draft, Finding
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.records.audit import Action, audit
from radassist.records.entries import DrawnBox, SignedReport, Work
from radassist.reporting.calls import Call
from radassist.reporting.checks import OpenItem
from radassist.reporting.editing import insert_at
from radassist.reporting.passages import Passage
from radassist.reporting.report import Heading, Report
from radassist.workflow.assistant import Assistant
from radassist.workflow.completion import Completion
from radassist.workflow.events import Event
from radassist.workflow.images import StudyImages
from radassist.workflow.inspector import Inspector
from radassist.workflow.jobs import Jobs
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services
from radassist.workflow.signing import Signatures, require_review
from radassist.workflow.writing import Writing

SIGNED_ELSEWHERE = "A signed report of this study has just been imported or restored."
WORDS_KEPT = "Your unsigned text is kept below, as an addendum to sign or delete."


class Reading:
    """Joins the parts. Workers report to the reading that asked, and a closed one tells nobody."""

    def __init__(self, study: Study, services: Services) -> None:
        self.study, self._services, self._jobs = study, services, Jobs(services.post)
        self.report_changed = Event[()]()
        """Or anything else that `save` would store."""
        self.state_changed = Event[()]()
        """Of the study, the draft, `drafting`, `problem` or the signatures."""
        self.viewed = Event[()]()
        """An image has been on the screen for the first time."""
        self.stored = Event[()]()
        self.recorded = Event[()]()
        """After a signature, an addendum or a retraction."""
        self.sign_finished = Event[()]()
        """After the report's own signature: the reader is done with the study."""

        self.images = StudyImages(study, services, self._jobs)
        self.signatures = Signatures(study.key, services)
        work = self.signed or services.records.reports.work(study.key)
        self.manuscript = Manuscript(work or Work(report=Report.blank(study)), begun=bool(work))
        self.assistant = Assistant(study, self.manuscript, services)
        self.writing = Writing(self.manuscript, self.assistant, self.signatures, services)
        self.completion = Completion(self.assistant, self.manuscript, services)
        self.inspector = Inspector(self.manuscript, self.writing, lambda: self.findings)
        self.assistant.replaced.connect(self.inspector.clear)
        self.manuscript.changed.connect(self.report_changed.emit)
        self.assistant.changed.connect(self.state_changed.emit)
        self.assistant.stored.connect(self.stored.emit)
        if not self.signed:
            self.assistant.start()
        try:
            audit(services.records.database, Action.OPENED, study.key, self.reader)
        except RadAssistError as error:
            self.assistant.problem = str(error)

    @property
    def report(self) -> Report:
        return self.manuscript.work.report

    @property
    def passages(self) -> tuple[Passage, ...]:
        return self.manuscript.passages

    @property
    def boxes(self) -> Mapping[str, DrawnBox]:
        return self.manuscript.work.boxes

    @property
    def signed(self) -> SignedReport | None:
        return self.signatures.signed

    @property
    def draft(self) -> Draft | None:
        return self.signed.draft if self.signed else self.assistant.draft

    @property
    def draft_hidden(self) -> bool:
        return not self.signed and self.assistant.hidden

    @property
    def findings(self) -> tuple[Finding, ...]:
        """As the model found them. None while the draft is hidden."""
        return self.draft.findings if self.draft and not self.draft_hidden else ()

    @property
    def reported(self) -> tuple[Finding, ...]:
        """`findings` as the report now has them."""
        return self.manuscript.as_reported(self.findings)

    @property
    def drafting(self) -> bool:
        return self.assistant.busy

    @property
    def problem(self) -> str | None:
        return self.assistant.problem or (None if self.signed else self.writing.objection)

    @property
    def unsaved(self) -> bool:
        return self.manuscript.unsaved or self.signatures.unsaved

    @property
    def open_items(self) -> tuple[OpenItem, ...]:
        """Of the report or, once that is signed, of the addendum."""
        return tuple(self.signatures.open_items(self.study, self.manuscript))

    @property
    def critical_results(self) -> tuple[str, ...]:
        """Those that the next signature needs a call for."""
        signatures = self.signatures
        return signatures.results_in(Report(signatures.addendum) if self.signed else self.report)

    def mark_viewed(self, image: int) -> None:
        if image not in self.manuscript.work.viewed:
            self.manuscript.note_viewed(image)
            self.viewed.emit()

    def set_box(self, tag: str, image: int, box: tuple[float, float, float, float] | None) -> None:
        self.writing.set_box(tag, box and DrawnBox(image, box))
        self.inspector.changed.emit()

    def insert_text(self, text: str, heading: Heading | None = None) -> None:
        """At the cursor, or at the end of a section. Once signed, at the end of the addendum."""
        if self.signed:
            addendum = self.signatures.addendum
            self.edit_addendum(insert_at(Report(addendum), len(addendum), text)[0].text)
        else:
            self.writing.insert(text, heading)

    def insert_macro(self, name: str) -> None:
        if self.signed:
            self.insert_text(self._services.settings.macros[name])
        else:
            self.writing.insert_macro(name)

    def edit_addendum(self, text: str) -> None:
        if self.signed and text != self.signatures.addendum:
            self.signatures.write_addendum(text)
            self.report_changed.emit()

    def reveal(self) -> None:
        if not self.signed:
            self.assistant.reveal()

    def follow_settings(self) -> None:
        if not self._services.settings.hide_draft:
            self.reveal()
        self.state_changed.emit()

    def follow_records(self) -> None:
        """After a call has been recorded from the list of those pending."""
        self.signatures.reload()
        self.state_changed.emit()

    def follow_signature(self) -> bool:
        """Whether another report has been signed since the study was opened. No words are lost."""
        if self.signed or not (signed := self._services.records.reports.signed(self.study.key)):
            return False
        words = self.report.text if self.manuscript.begun else ""
        self.signatures.reload()
        if words:
            self.signatures.write_addendum(f"{self.signatures.addendum}\n\n{words}".strip())
        self.completion.stop()
        self.assistant.give_way(f"{SIGNED_ELSEWHERE} {WORDS_KEPT}" if words else SIGNED_ELSEWHERE)
        self.manuscript.start_over(signed, begun=True)
        self.inspector.clear()
        self.state_changed.emit()
        return True

    def redraft(self, corrections: Mapping[int, Correction], force: bool = False) -> None:
        if not self.signed:
            self.assistant.redraft(corrections, force=force)

    def update_study(self, study: Study) -> None:
        """A late image. Only a report that the reader has not begun is drafted again."""
        self.study = self.assistant.study = study
        self.images.update(study)
        if not self.signed:
            self.assistant.refresh()
        self.state_changed.emit()

    def save(self) -> None:
        if self.manuscript.unsaved and not self.follow_signature():
            self._services.records.reports.save_work(self.study.key, self.manuscript.timed)
            self.manuscript.unsaved = False
            self.stored.emit()
        if self.signatures.unsaved:
            self.signatures.save()

    def sign(self, *, despite: Collection[OpenItem] = (), calls: Sequence[Call] = ()) -> None:
        """The report or, once that is signed, the addendum. `OpenItems` says what it needs."""
        if self.follow_signature():
            raise RadAssistError("Nothing was signed. First read the report that has arrived.")
        following, signatures = bool(self.signed), self.signatures
        if self.drafting:
            raise RadAssistError("The model is still writing. Sign when it has finished.")
        if not (signatures.addendum.strip() if following else self.passages):
            what = "an addendum" if following else "the findings or an impression"
            raise RadAssistError(f"There is nothing to sign: write {what}.")
        made = require_review(self.open_items, despite, self.critical_results, calls)
        if following:
            signatures.sign_addendum(self.study, self.reader, made)
        else:
            signatures.sign(self.study, self.manuscript.final, self.draft, self.reader, made)
            self.manuscript.start_over(signatures.signed or self.manuscript.work, begun=True)
        self._announce()
        if not following:
            self.sign_finished.emit()

    def retract(self, reason: str) -> None:
        """The study is then to be reported afresh."""
        self.signatures.retract(reason, self.reader)
        viewed = self.manuscript.work.viewed
        self.manuscript.start_over(Work(report=Report.blank(self.study), viewed=viewed))
        self.inspector.clear()
        self.assistant.start()
        self._announce()

    def close(self) -> None:
        """Unsaved text is dropped: `save` first."""
        self._jobs.cancel()
        self.assistant.stop()
        self.completion.stop()
        # A closed reading waits for the cycle collector, which is too rare for images this large.
        self.images.loaded.clear()
        parts = (self, self.images, self.writing, self.completion, self.inspector)
        for event in (value for part in parts for value in vars(part).values()):
            if isinstance(event, Event):
                event.clear()

    @property
    def reader(self) -> str:
        return self._services.settings.reader_name

    def _announce(self) -> None:
        for event in (self.state_changed, self.stored, self.recorded):
            event.emit()
