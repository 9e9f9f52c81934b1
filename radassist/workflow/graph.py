"""KERP's graph of abnormalities, for the open study."""

from dataclasses import dataclass

from radassist.drafting.draft import Draft
from radassist.language.tags import State
from radassist.workflow.events import Event
from radassist.workflow.jobs import Jobs
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services

HIDDEN = "The graph is hidden with the draft."
NO_DRAFT = "There is no graph without a draft."
WORKING = "Working out the graph…"
OTHER_DRAFTER = "Only the KERP drafter has a graph. Choose it under File > Settings > Drafter."
NO_KERP = "Only the KERP drafter has a graph, and this model does not include it."


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    share: float
    """Of the source's attention to the tags."""


class Graph:
    def __init__(self, services: Services) -> None:
        self._services, self._jobs = services, Jobs(services.post)
        self._subject: tuple[object, ...] = ()
        self.links: list[Link] = []
        """Between different tags that the model checks, the strongest first."""
        self.excuse = ""
        """Why there are none."""
        self.changed = Event[()]()

    def follow(self, reading: Reading | None) -> None:
        """What was asked for an earlier study, draft or model never arrives."""
        services, draft = self._services, reading.draft if reading and reading.findings else None
        hidden = bool(reading and reading.draft_hidden)
        subject = (reading, draft, hidden, services.model_version)
        if subject == self._subject:
            return
        self._subject = subject
        self._jobs.cancel()
        self._jobs = Jobs(services.post)
        self._refuse(WORKING if draft else HIDDEN if hidden else NO_DRAFT)
        if reading and draft:
            study = reading.study
            self._jobs.start(
                services.model_worker,
                lambda: services.model.links(study, draft),
                lambda shares: self._keep(shares, draft),
                self._refuse,
            )

    def _keep(self, shares: dict[tuple[str, str], float], draft: Draft) -> None:
        if not shares:
            self._refuse(OTHER_DRAFTER if "kerp" in self._services.drafters() else NO_KERP)
            return
        checked = {f.tag for f in draft.findings if f.state is not State.UNCHECKED}
        links = (Link(*ends, share) for ends, share in shares.items() if len(checked & {*ends}) > 1)
        self.links, self.excuse = sorted(links, key=lambda link: -link.share), ""
        self.changed.emit()

    def _refuse(self, excuse: str) -> None:
        self.links, self.excuse = [], excuse
        self.changed.emit()
