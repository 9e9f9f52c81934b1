"""The model's part in one reading: the draft, and rewording it as the reader decides."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from radassist.drafting.draft import Correction, Draft, Finding, Status
from radassist.imaging.study import Study
from radassist.language.slots import Style
from radassist.language.tags import State
from radassist.records.entries import Work
from radassist.reporting.findings import assess, findings_as_reported
from radassist.reporting.redrafting import bring_in, follow_findings, restyle
from radassist.reporting.report import Report
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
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
        self.wanted: dict[str, dict[str, Any]] = {}
        """By tag, what the reader has set and the text does not yet say."""
        self._wanted_style: Style | None = None
        self._revealed = False

        self.changed = Event[()]()
        self.stored = Event[()]()
        self.revised = Event[Report, Mapping[str, Finding]]()
        """With the report as it was before, and what the reader set."""

    @property
    def hidden(self) -> bool:
        """The reader wants to look first, and has not yet asked for the draft."""
        seen = self._revealed or self._manuscript.work.style is not None
        return self._services.settings.hide_draft and not seen

    @property
    def reported(self) -> tuple[Finding, ...]:
        """The findings as the report now has them."""
        found = self.draft.findings if self.draft and not self.hidden else ()
        return findings_as_reported(found, self._manuscript.work.answers, self._manuscript.passages)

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
            self._begin()
            worker, services = self._services.model_worker, self._services
            self._jobs.start(worker, lambda: services.model.version, self._compare, self._end)
        else:
            self._compare(version)

    def redraft(
        self, corrections: Mapping[int, Correction], *, force: bool = False, outdated: bool = False
    ) -> None:
        study, services, style = self.study, self._services, self._services.settings.style
        self._begin()
        self._jobs.start(
            services.model_worker,
            lambda: services.model.draft(study, force=force, corrections=corrections, style=style),
            lambda draft: self._drafted(draft, outdated=outdated),
            self._fail,
        )

    def reveal(self) -> None:
        self._revealed = True
        self._show()
        self.changed.emit()

    def set_finding(self, tag: str, **changes: Any) -> None:
        """`changes` are fields of a `Finding`. Those that come while the model is busy wait."""
        if self.reported:
            self._manuscript.begun = True
            self.wanted[tag] = self.wanted.get(tag, {}) | changes
            self._revise()

    def set_style(self, style: Style) -> None:
        if self._manuscript.work.style not in (None, style) or self._wanted_style:
            self._manuscript.begun, self._wanted_style = True, style
            self._revise()

    def forget_wanted(self) -> None:
        """The reader has since said otherwise."""
        self.wanted = {}

    def stop(self) -> None:
        self._jobs.cancel()

    def give_way(self, reason: str) -> None:
        """Drop what is under way."""
        self._begin()
        self._fail(reason)

    def _compare(self, version: str) -> None:
        draft, style = self.draft, self._services.settings.style
        if draft and not self._manuscript.begun and (draft.model, draft.style) != (version, style):
            self.redraft(draft.corrections, force=draft.forced, outdated=True)
        elif self.busy:
            self._end(self.problem)

    def _drafted(self, draft: Draft, *, outdated: bool) -> None:
        old, manuscript = self.draft, self._manuscript
        shown = manuscript.work.style is not None
        if outdated and shown and manuscript.begun:
            self._end()
            return
        self.draft, before = draft, manuscript.work.report
        if not manuscript.begun:
            manuscript.update(Work(report=Report.blank(self.study), viewed=manuscript.work.viewed))
        self._revealed |= shown
        self._show(again=old is not None)
        reworded = old and shown and outdated and manuscript.work.report != before
        self._end(REPLACED if reworded and old and old.style is draft.style else None)
        # Last, so that the reader has the draft even when the disk is full.
        self._services.records.save_draft(self.study.key, draft)
        self.stored.emit()

    def _show(self, *, again: bool = False) -> None:
        work = self._manuscript.work
        if self.draft and self.draft.findings and not self.hidden and (again or not work.style):
            new = bring_in(work.report, work.written, self.draft, work.answers)
            self._manuscript.update(replace(work, **vars(new), style=self.draft.style))

    def _revise(self) -> None:
        study, draft, services = self.study, self.draft, self._services
        if self.busy or draft is None:
            self.changed.emit()
            return
        old, wanted = self._as_reported(draft), dict(self.wanted)
        # The style waits for the findings, so that each is a step of its own.
        style = old.style if wanted else self._wanted_style
        findings = [self._as_set(f, wanted[f.tag]) if f.tag in wanted else f for f in old.findings]

        def revised(new: Draft) -> None:
            # Words typed meanwhile may state what the new sentences deny: then word them again.
            if self._as_reported(draft) == old and wanted.keys() <= self.wanted.keys():
                self._apply(old, new, wanted)
            self._end(self.problem)

        self._begin()
        self._jobs.start(
            services.model_worker,
            lambda: services.model.revise(study, draft, findings, style=style),
            revised,
            self._fail,
        )

    def _as_reported(self, draft: Draft) -> Draft:
        style = self._manuscript.work.style or draft.style
        return replace(draft, findings=self.reported, style=style)

    def _as_set(self, finding: Finding, changes: Mapping[str, Any]) -> Finding:
        """The model's sentence keeps its place, whatever the reader's own add, unless told."""
        ours = assess(p for p in self._manuscript.passages if p.untouched).get(finding.tag)
        if ours and ours.state is not State.ABSENT:
            finding = replace(finding, side=ours.side, zone=ours.zone)
        if changes.get("side", finding.side) is not finding.side and finding.side:
            finding = replace(finding, zone=None)
        return replace(finding, **changes, by_reader=True)

    def _apply(self, old: Draft, new: Draft, wanted: Mapping[str, Mapping[str, Any]]) -> None:
        work = self._manuscript.work
        if wanted:
            text = follow_findings(work.report, work.written, old, new, wanted)
            self.wanted = {t: w for t, w in self.wanted.items() if w is not wanted.get(t)}
        else:
            text = restyle(work.report, work.written, old, new)
            self._wanted_style = None if self._wanted_style is new.style else self._wanted_style
        decided = {finding.tag: finding for finding in new.findings if finding.tag in wanted}
        answers = work.answers | {tag: finding.state for tag, finding in decided.items()}
        self._manuscript.decide(replace(work, **vars(text), answers=answers, style=new.style))
        self.revised.emit(work.report, decided)

    def _begin(self) -> None:
        self._jobs.cancel()
        self._jobs = Jobs(self._services.post)
        self.busy, self.problem = True, None
        self.changed.emit()

    def _end(self, problem: str | None = None) -> None:
        self.busy, self.problem = False, problem
        if self.wanted or self._wanted_style:
            self._revise()
        else:
            self.changed.emit()

    def _fail(self, problem: str) -> None:
        self.wanted, self._wanted_style = {}, None
        self._end(problem)
