"""One study, from opening it to signing its report."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from radassist.drafting.draft import Draft, Finding, Sentence, Status
from radassist.errors import RadAssistError
from radassist.imaging.study import Study
from radassist.language.slots import Role
from radassist.language.tags import State
from radassist.records.entries import SignedReport, Work
from radassist.reporting.checks import OpenItems, open_items
from radassist.reporting.passages import Passage, match_passages
from radassist.reporting.redrafting import findings_as_reported, merge
from radassist.reporting.report import INTERPRETATION, Report
from radassist.workflow.events import Event
from radassist.workflow.images import StudyImages
from radassist.workflow.inspection import Inspection, inspect_finding, inspect_passage
from radassist.workflow.jobs import Jobs
from radassist.workflow.services import Services


class Reading:
    """Workers report to the reading that asked, and a closed reading tells nobody anything."""

    def __init__(self, study: Study, services: Services) -> None:
        self.study = study
        self._services, self._records = services, services.records
        self._jobs = Jobs(services.post)

        self.report_changed = Event[()]()
        self.state_changed = Event[()]()
        """Of the draft, `drafting`, `problem` or the signature."""
        self.inspection_changed = Event[()]()
        self.stored = Event[()]()

        self.signed = self._records.reports.signed(study.key)
        self.draft = self.signed.draft if self.signed else self._records.draft(study.key)
        work = (
            self.signed or self._records.reports.work(study.key) or Work(report=Report.blank(study))
        )
        self.report, self._written, self._answers = work.report, work.written, work.answers
        self.passages = match_passages(self.report, self._written)
        self._clock_zero = time.monotonic() - work.seconds
        self._begun = work.seconds > 0
        self.unsaved = False
        self.drafting = False
        self.problem: str | None = None
        """Why the model's last task failed."""
        self.inspection = Inspection()
        self.images = StudyImages(study, services, self._jobs)

        if self.signed:
            return
        if self.draft and self.draft.status is Status.DRAFTED:
            self._bring_in(self.draft)
        else:
            self.drafting = True
            self._jobs.start(
                services.model_worker,
                lambda: services.model.draft(study),
                self._drafted,
                self._fail,
            )

    @property
    def findings(self) -> tuple[Finding, ...]:
        """As the model found them."""
        return self.draft.findings if self.draft else ()

    @property
    def questions(self) -> list[Passage]:
        """The model's questions that `answer` can settle."""
        return [p for p in self.passages if p.untouched and p.role is Role.CONFIRM]

    @property
    def open_items(self) -> tuple[str, ...]:
        return open_items(self.report, self.passages)

    def passage_at(self, position: int) -> Passage | None:
        return next((p for p in self.passages if p.start <= position <= p.end), None)

    def inspect_text(self, position: int) -> None:
        passage = self.passage_at(position)
        self._inspect(inspect_passage(passage, self.findings) if passage else Inspection())

    def inspect_tag(self, tag: str) -> None:
        self._inspect(inspect_finding(next(f for f in self.findings if f.tag == tag)))

    def inspect_nothing(self) -> None:
        self._inspect(Inspection())

    def edit(self, text: str) -> None:
        """Take the reader's text. `save` stores it."""
        self._require_unsigned()
        if text != self.report.text:
            self._begun = True
            self._set_report(Report(text))

    def answer(self, question: Passage, *, present: bool) -> None:
        """Have the model reword the untouched sentences that depend on the answer."""
        self._require_unsigned()
        draft, asked = self.draft, question.untouched
        if self.drafting or draft is None or asked is None:
            return
        before = findings_as_reported(draft.findings, self._answers, self.passages)
        state = State.PRESENT if present else State.ABSENT
        after = [replace(f, state=state) if f.tag in asked.slot.tags else f for f in before]

        def revise() -> tuple[Draft, Draft]:
            model = self._services.model
            old = model.revise(self.study, draft, before)
            return old, model.revise(self.study, old, after)

        def revised(drafts: tuple[Draft, Draft]) -> None:
            self._begun = True
            self._answers = self._answers | dict.fromkeys(asked.slot.tags, state)
            self._merge((*drafts[0].sentences, asked), drafts[1].sentences)
            self._set_state(drafting=False)

        self._set_state(drafting=True)
        self._jobs.start(self._services.model_worker, revise, revised, self._fail)

    def save(self) -> None:
        if self.unsaved:
            self._records.reports.save_work(self.study.key, self._work())
            self.unsaved = False
            self.stored.emit()

    def sign(self, reader: str, *, despite: Sequence[str] = ()) -> None:
        """Each open item must be named in `despite`, which shows that the reader has seen it."""
        self._require_unsigned()
        if self.drafting:
            raise RadAssistError("The model is still writing. Sign when it has finished.")
        if not any(self.report.section(heading) for heading in INTERPRETATION):
            raise RadAssistError("There is nothing to sign: write the findings or an impression.")
        if not set(self.open_items) <= set(despite):
            raise OpenItems(self.open_items)
        signed = SignedReport(
            **vars(self._work()),
            reader=reader,
            signed_at=datetime.now(UTC),
            draft=self.draft,
        )
        self._records.reports.sign(self.study.key, signed)
        self.signed, self.unsaved = signed, False
        self._set_state(drafting=False)
        self.stored.emit()

    def close(self) -> None:
        """Unsaved text is dropped: `save` first."""
        self._jobs.cancel()
        events = (self.report_changed, self.state_changed, self.inspection_changed, self.stored)
        for event in (*events, self.images.changed):
            event.clear()

    def _drafted(self, draft: Draft) -> None:
        self._records.save_draft(self.study.key, draft)
        self.draft = draft
        self._bring_in(draft)
        self._set_state(drafting=False)
        self.stored.emit()

    def _bring_in(self, draft: Draft) -> None:
        if draft.sentences and not self._written:
            self._merge((), draft.sentences)

    def _merge(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        report = merge(self.report, self._written, old, new)
        self._written += tuple(sentence for sentence in new if sentence not in self._written)
        self._set_report(report)

    def _set_report(self, report: Report) -> None:
        self.report, self.passages = report, match_passages(report, self._written)
        # A study that was only looked at stays new.
        self.unsaved = self._begun
        self.report_changed.emit()

    def _set_state(self, *, drafting: bool, problem: str | None = None) -> None:
        self.drafting, self.problem = drafting, problem
        self.state_changed.emit()

    def _fail(self, problem: str) -> None:
        self._set_state(drafting=False, problem=problem)

    def _inspect(self, inspection: Inspection) -> None:
        if inspection != self.inspection:
            self.inspection = inspection
            self.inspection_changed.emit()

    def _work(self) -> Work:
        seconds = time.monotonic() - self._clock_zero
        return Work(
            report=self.report, written=self._written, answers=self._answers, seconds=seconds
        )

    def _require_unsigned(self) -> None:
        if self.signed:
            raise RadAssistError("A signed report cannot change.")
