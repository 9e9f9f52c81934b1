"""Rewording the model's sentences as the reader sets findings and the style."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from radassist.drafting.draft import Draft, Finding
from radassist.language.slots import Slot, Style
from radassist.language.tags import State
from radassist.reporting.findings import assess
from radassist.reporting.redrafting import follow_findings, restyle
from radassist.reporting.report import Report
from radassist.workflow.assistant import Assistant
from radassist.workflow.events import Event
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services

Wanted = dict[str, dict[str, Any]]


class Steering:
    """What is set while the model is busy waits. A result applies to the text as it then is."""

    def __init__(self, assistant: Assistant, manuscript: Manuscript, services: Services) -> None:
        self._assistant, self._manuscript, self._services = assistant, manuscript, services
        self.wanted: Wanted = {}
        """By tag, what the reader has set and the text does not yet say."""
        self._style: Style | None = None
        self.revised = Event[Report, Mapping[str, Finding]]()
        """With the report as it was before, and what the reader set."""
        assistant.freed.connect(self._revise)
        assistant.failed.connect(self._give_up)

    def set_finding(self, tag: str, **changes: Any) -> None:
        """`changes` are fields of a `Finding`."""
        if self._assistant.findings:
            self._manuscript.begun = True
            self.wanted[tag] = self.wanted.get(tag, {}) | changes
            self._revise()

    def set_style(self, style: Style) -> None:
        if self._manuscript.work.style not in (None, style) or self._style:
            self._manuscript.begun, self._style = True, style
            self._revise()

    def _revise(self) -> None:
        assistant, services = self._assistant, self._services
        if not (self.wanted or self._style):
            return
        study, draft = assistant.study, assistant.draft
        if assistant.busy or draft is None:
            assistant.changed.emit()
            return
        old, wanted = self._as_reported(draft), dict(self.wanted)
        # The style waits for the findings, so that each is a step of its own.
        style = old.style if wanted else self._style
        findings = [self._as_set(f, wanted[f.tag]) if f.tag in wanted else f for f in old.findings]

        def reword() -> tuple[list[Slot], Draft]:
            model = services.model
            plan = model.plan(old.findings, anteroposterior=old.anteroposterior, style=old.style)
            return plan, model.revise(study, draft, findings, style=style)

        def reworded(result: tuple[list[Slot], Draft]) -> None:
            # Words typed meanwhile may state what the new sentences deny: then word them again.
            if self._as_reported(draft) == old and wanted.keys() <= self.wanted.keys():
                self._apply(*result, wanted)
            assistant.end()

        assistant.run(reword, reworded)

    def _as_reported(self, draft: Draft) -> Draft:
        style = self._manuscript.work.style or draft.style
        return replace(draft, findings=self._assistant.reported, style=style)

    def _as_set(self, finding: Finding, changes: Mapping[str, Any]) -> Finding:
        """The model's sentence keeps its place, whatever the reader's own add, unless told."""
        ours = assess(p for p in self._manuscript.passages if p.untouched).get(finding.tag)
        if ours and ours.state is not State.ABSENT:
            finding = replace(finding, side=ours.side, zone=ours.zone)
        if changes.get("side", finding.side) is not finding.side and finding.side:
            finding = replace(finding, zone=None)
        return replace(finding, **changes, by_reader=True)

    def _apply(self, plan: list[Slot], new: Draft, wanted: Wanted) -> None:
        work, passages = self._manuscript.work, self._manuscript.passages
        if wanted:
            text = follow_findings(work.report, passages, work.written, plan, new, wanted)
            self.wanted = {t: w for t, w in self.wanted.items() if w is not wanted.get(t)}
        else:
            text = restyle(work.report, passages, work.written, plan, new)
            self._style = None if self._style is new.style else self._style
        decided = {finding.tag: finding for finding in new.findings if finding.tag in wanted}
        answers = work.answers | {tag: finding.state for tag, finding in decided.items()}
        self._manuscript.decide(replace(work, **vars(text), answers=answers, style=new.style))
        self.revised.emit(work.report, decided)

    def _give_up(self) -> None:
        self.wanted, self._style = {}, None
