"""Which sentence or finding the reader is asking about."""

from collections.abc import Callable, Sequence

from radassist.drafting.draft import Finding
from radassist.reporting.passages import Passage
from radassist.workflow.events import Event
from radassist.workflow.inspection import Inspection, inspect_finding, inspect_passage, passages_at
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.writing import Writing


class Inspector:
    def __init__(
        self, manuscript: Manuscript, writing: Writing, findings: Callable[[], Sequence[Finding]]
    ) -> None:
        self._manuscript, self._writing, self._findings = manuscript, writing, findings
        self.current = Inspection()
        self.changed = Event[()]()

    def at_cursor(self, position: int) -> None:
        self._writing.cursor, passage = position, self._manuscript.passage_at(position)
        self._show(inspect_passage(passage, self._findings()) if passage else Inspection())

    def at_tag(self, tag: str) -> None:
        self._show(inspect_finding(next(f for f in self._findings() if f.tag == tag)))

    def at_place(self, image: int, x: float, y: float) -> list[Passage]:
        """Go to the sentence about this place. Asked again, go to the next one about it."""
        findings = self._findings()
        found = passages_at(self._manuscript.passages, findings, image, x, y)
        here = self._manuscript.passage_at(self._writing.cursor)
        if found:
            again = here in found and self.current == inspect_passage(here, findings)
            passage = found[(found.index(here) + 1) % len(found) if here and again else 0]
            self._writing.moved.emit(passage.end, passage.end)
            self.at_cursor(passage.end)
        return found

    def clear(self) -> None:
        self._show(Inspection())

    def _show(self, inspection: Inspection) -> None:
        if inspection != self.current:
            self.current = inspection
            self.changed.emit()
