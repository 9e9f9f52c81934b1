"""The model's part in one reading: the draft, and one task at a time."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from radassist.drafting.draft import Correction, Draft, Finding, Status
from radassist.imaging.study import Study
from radassist.records.entries import Work
from radassist.reporting.redrafting import bring_in
from radassist.reporting.report import Report
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs, Result
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services

REPLACED = "The draft was made afresh while the study was open. Read it again."


class Assistant:
    """Each result is applied to the text as it stands when the result arrives."""

    def __init__(self, study: Study, manuscript: Manuscript, services: Services) -> None:
        self.study = study
        self._manuscript, self._services = manuscript, services
        self._jobs = Jobs(services.post)
        self.draft: Draft | None = None
        self.busy = False
        self.problem: str | None = None
        """Why the last task failed, or what else the reader should know of it."""
        self._revealed = False

        self.changed = Event[()]()
        self.replaced = Event[()]()
        """There is another draft, and the text does not have it yet."""
        self.stored = Event[()]()
        self.freed = Event[()]()
        self.failed = Event[()]()

    @property
    def hidden(self) -> bool:
        """The reader wants to look first, and has not yet asked for the draft."""
        seen = self._revealed or self._manuscript.work.style is not None
        return self._services.settings.hide_draft and not seen

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.draft.findings if self.draft and not self.hidden else ()

    @property
    def reported(self) -> tuple[Finding, ...]:
        return self._manuscript.as_reported(self.findings)

    def start(self) -> None:
        """From the stored draft, at once, if there is one."""
        self.draft = self._services.records.draft(self.study.key)
        self._show()
        self.refresh()

    def refresh(self) -> None:
        """Draft again if the draft is outdated. Never one that the reader has begun to work on."""
        draft, version = self.draft, self._services.model_version
        if draft is None:
            self.redraft({})
        elif self._manuscript.begun and draft.status is Status.DRAFTED:
            return
        elif draft.status is Status.UNREADABLE or len(draft.views) != len(self.study.images):
            self.redraft(draft.corrections, force=draft.forced, outdated=True)
        elif self._manuscript.begun:
            return
        elif version is None:
            self.run(lambda: self._services.model.version, self._compare)
        else:
            self._compare(version)

    def redraft(
        self, corrections: Mapping[int, Correction], *, force: bool = False, outdated: bool = False
    ) -> None:
        study, services, style = self.study, self._services, self._services.settings.style
        self.run(
            lambda: services.model.draft(study, force=force, corrections=corrections, style=style),
            lambda draft: self._drafted(draft, outdated=outdated),
        )

    def reveal(self) -> None:
        self._revealed = True
        self._show()
        self.changed.emit()

    def run(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """In place of any earlier task. `done` is to call `end`, or to run another."""
        self._drop_task()
        self.busy, self.problem = True, None
        self.changed.emit()
        self._jobs.start(self._services.model_worker, work, done, self.give_way)

    def end(self, problem: str | None = None) -> None:
        self.busy, self.problem = False, problem
        self.freed.emit()
        self.changed.emit()

    def give_way(self, reason: str) -> None:
        """Drop what is under way, and what waits."""
        self._drop_task()
        self.failed.emit()
        self.end(reason)

    def stop(self) -> None:
        self._jobs.cancel()

    def _drop_task(self) -> None:
        self._jobs.cancel()
        self._jobs = Jobs(self._services.post)

    def _compare(self, version: str) -> None:
        draft, style = self.draft, self._services.settings.style
        if draft and not self._manuscript.begun and (draft.model, draft.style) != (version, style):
            self.redraft(draft.corrections, force=draft.forced, outdated=True)
        elif self.busy:
            self.end(self.problem)

    def _drafted(self, draft: Draft, *, outdated: bool) -> None:
        old, manuscript = self.draft, self._manuscript
        shown = manuscript.work.style is not None
        if outdated and shown and manuscript.begun:
            self.end()
            return
        self.draft, before = draft, manuscript.work.report
        self.replaced.emit()
        if not manuscript.begun:
            manuscript.update(Work(report=Report.blank(self.study), viewed=manuscript.work.viewed))
        self._revealed |= shown
        self._show(again=old is not None)
        reworded = old and shown and outdated and manuscript.work.report != before
        self.end(REPLACED if reworded and old and old.style is draft.style else None)
        # Last, so that the reader has the draft even when the disk is full.
        self._services.records.save_draft(self.study.key, draft)
        self.stored.emit()

    def _show(self, *, again: bool = False) -> None:
        work = self._manuscript.work
        if self.draft and self.findings and (again or not work.style):
            passages = self._manuscript.passages
            new = bring_in(work.report, passages, work.written, self.draft, work.answers)
            self._manuscript.update(replace(work, **vars(new), style=self.draft.style))
