"""Offers the rest of the sentence being typed. Typing never waits for it."""

from dataclasses import replace

from radassist.reporting.findings import findings_as_reported
from radassist.reporting.report import Report
from radassist.workflow.assistant import Assistant
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services


class Completion:
    def __init__(self, assistant: Assistant, manuscript: Manuscript, services: Services) -> None:
        self._assistant, self._manuscript, self._services = assistant, manuscript, services
        self._jobs = Jobs(services.post)
        self.offered = Event[Report, int, str]()
        """The report and the position that it was asked for, and the words."""

    def ask(self, position: int) -> None:
        """Only at the end of a line. It takes the place of any earlier request."""
        self.stop()
        services, study, draft = self._services, self._assistant.study, self._assistant.draft
        work, passages = self._manuscript.work, self._manuscript.passages
        text = work.report.text
        passage = self._manuscript.passage_at(len(text[:position].rstrip(" ")))
        if not (draft and passage and services.settings.completion) or self._assistant.hidden:
            return
        typed = text[passage.start : position]
        if text[position : position + 1].strip("\n") or typed.rstrip().endswith((".", "?")):
            return
        # It follows the rest of the report, so that it never offers to deny what is stated there.
        others = [other for other in passages if other is not passage]
        draft = replace(draft, findings=findings_as_reported(draft.findings, work.answers, others))
        self._jobs.start(
            services.model_worker,
            lambda: services.model.complete(study, draft, typed),
            lambda words: self.offered.emit(work.report, position, words or ""),
            lambda _: None,
        )

    def stop(self) -> None:
        self._jobs.cancel()
        self._jobs = Jobs(self._services.post)
