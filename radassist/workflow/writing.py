"""What the reader does to a report's text and findings before signing it."""

from collections.abc import Mapping
from dataclasses import replace

from radassist.drafting.draft import Finding
from radassist.errors import RadAssistError
from radassist.language.slots import Role, Severity, Style
from radassist.language.tags import Side, State
from radassist.records.entries import DrawnBox
from radassist.reporting import editing
from radassist.reporting.checks import questions
from radassist.reporting.findings import assess
from radassist.reporting.passages import Passage
from radassist.reporting.report import HEADING, Heading, Report
from radassist.workflow.assistant import Assistant
from radassist.workflow.events import Event
from radassist.workflow.manuscript import Manuscript
from radassist.workflow.services import Services
from radassist.workflow.signing import Signatures
from radassist.workflow.steering import Steering

OWN_WORDS = "Your own sentence says otherwise, and was left as you wrote it."


class Writing:
    """Each method changes the text in one step, which one undo takes back."""

    def __init__(
        self,
        manuscript: Manuscript,
        assistant: Assistant,
        signatures: Signatures,
        services: Services,
    ) -> None:
        self._manuscript, self._signatures, self._services = manuscript, signatures, services
        self.steering = Steering(assistant, manuscript, services)
        self.cursor = 0
        self._decided: Mapping[str, Finding] = {}
        self._own_then: set[str] = set()
        self.moved = Event[int, int]()
        """The editor is to select from here to there."""
        self.field_opened = Event[()]()
        self.steering.revised.connect(self._follow_revision)

    @property
    def questions(self) -> list[Passage]:
        """The model's questions that `answer` can settle."""
        answered = self.steering.wanted.keys()
        asked = questions(self._manuscript.passages)
        return [p for p in asked if p.untouched and not answered & p.untouched.slot.tags]

    @property
    def objection(self) -> str | None:
        """Set while the reader's own words stand in the way of what they have just set."""
        answers = self._manuscript.work.answers
        for passage in (p for p in self._manuscript.passages if p.text in self._own_then):
            for tag, said in assess([passage]).items():
                wanted = self._decided.get(tag)
                if wanted is None or answers.get(tag) is not wanted.state:
                    continue
                other_side = said.state is State.PRESENT and said.side not in (None, wanted.side)
                if said.state is not wanted.state or other_side:
                    return f"{OWN_WORDS} “{passage.text}”"
        return None

    def edit(self, text: str) -> None:
        if Report(text) != self._unsigned():
            self._manuscript.type(Report(text))

    def insert(self, text: str, heading: Heading | None = None) -> None:
        """At the cursor, or at the end of a section."""
        report = self._unsigned()
        if heading:
            self._change(editing.append_to(report, heading, text))
        else:
            self._insert(report, self.cursor, text)

    def expand_macro(self) -> bool:
        """Put in the macro whose name has just been typed, if there is one."""
        name = editing.macro_before(self._unsigned(), self.cursor, self._services.settings.macros)
        if name:
            self.insert_macro(name, typed=True)
        return name is not None

    def insert_macro(self, name: str, *, typed: bool = False) -> None:
        """One with headings goes to those sections. `typed`: its name is just before the cursor."""
        text, macro = self._unsigned().text, self._services.settings.macros[name]
        start = self.cursor - len(name) * typed
        report = Report(text[:start] + text[self.cursor :])
        if HEADING.search(macro):
            self._change(editing.with_template(report, macro))
        else:
            self._insert(report, start, macro)

    def report_normal(self) -> None:
        """The reader's normal report takes the place of the model's sentences, not of their own."""
        normal, passages = self._services.settings.normal_report, self._manuscript.passages
        report = editing.with_template(self._unsigned(), normal, passages)
        self.steering.wanted = {}
        raised = [
            tag
            for p in passages
            if p.untouched and p.role is not Role.DENY
            for tag in p.tags(p.role)
        ]
        work = self._manuscript.work
        answers = dict.fromkeys([*work.answers, *raised], State.ABSENT)
        claimed = work.claimed | self._manuscript.echoes(report, apart_from=Report(""))
        self._manuscript.decide(replace(work, report=report, answers=answers, claimed=claimed))
        if not self._open_field(since=work.report):
            rest = editing.resting_place(report)
            self.moved.emit(rest, rest)

    def answer(self, question: Passage, *, present: bool) -> None:
        for tag in question.tags(Role.CONFIRM):
            self.set_state(tag, present=present)

    def set_state(self, tag: str, *, present: bool) -> None:
        self._unsigned()
        self.steering.set_finding(tag, state=State.PRESENT if present else State.ABSENT)

    def set_side(self, tag: str, side: Side | None) -> None:
        self._unsigned()
        self.steering.set_finding(tag, state=State.PRESENT, side=side)

    def set_severity(self, tag: str, severity: Severity | None) -> None:
        self._unsigned()
        self.steering.set_finding(tag, state=State.PRESENT, severity=severity)

    def set_style(self, style: Style) -> None:
        self._unsigned()
        self.steering.set_style(style)

    def set_box(self, tag: str, drawn: DrawnBox | None) -> None:
        self._unsigned()
        work = self._manuscript.work
        boxes = {name: box for name, box in (work.boxes | {tag: drawn}).items() if box}
        self._manuscript.decide(replace(work, boxes=boxes))

    def _insert(self, report: Report, position: int, text: str) -> None:
        report, end = editing.insert_at(report, position, text)
        if not self._change(report):
            self.moved.emit(end, end)

    def _change(self, report: Report) -> bool:
        """Whether it opened a field."""
        before = self._manuscript.work.report
        if report != before:
            self._manuscript.type(report)
        return self._open_field(since=before)

    def _open_field(self, *, since: Report) -> bool:
        span = editing.new_field(since, self._manuscript.work.report)
        if span:
            self.moved.emit(*span)
            self.field_opened.emit()
        return span is not None

    def _follow_revision(self, before: Report, decided: Mapping[str, Finding]) -> None:
        self._decided = decided
        self._own_then = {p.text for p in self._manuscript.passages if not p.untouched}
        self._open_field(since=before)

    def _unsigned(self) -> Report:
        if self._signatures.signed:
            raise RadAssistError("A signed report cannot change.")
        return self._manuscript.work.report
