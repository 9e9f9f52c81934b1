"""The right-hand pane: the report, its questions, the findings and signing."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from radassist.drafting.draft import Status
from radassist.ui.report.aftermath import Aftermath
from radassist.ui.report.changes import ChangesView
from radassist.ui.report.commands import Commands
from radassist.ui.report.editor import ReportEditor
from radassist.ui.report.findings import FindingsPanel
from radassist.ui.report.follower import Follower
from radassist.ui.report.halves import Halves
from radassist.ui.report.marks import MARKS
from radassist.ui.report.questions import QuestionBar
from radassist.ui.report.retraction import RetractionDialog
from radassist.ui.report.review import Review
from radassist.ui.report.signing import SigningBar
from radassist.ui.widgets import Bar, Label, Notice, stack
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services

NO_MACROS = "No macros yet: add them in Settings"


class ReportPane(QWidget, Follower):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.notice, self.editor = Notice(), ReportEditor()
        self.questions = QuestionBar(self.editor)
        self.aftermath, self.findings, self.changes = Aftermath(), FindingsPanel(), ChangesView()
        self.review, self.signing = Review(), SigningBar()
        self.commands = Commands(self)
        self.macros = QMenu(self)
        self.unfold = QPushButton("Findings  Ctrl+G")
        self.unfold.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.unfold.clicked.connect(self.go_to_findings)
        self._parts: tuple[Follower, ...] = (
            *(self.editor, self.questions, self.aftermath, self.findings, self.changes),
            *(self.review, self.signing, self.commands),
        )
        self._lay_out()
        self.signing.button.clicked.connect(lambda: self.sign())
        self.review.chosen.connect(self._put_right)
        self.review.confirm.clicked.connect(lambda: self.sign(anyway=True))
        self.editor.focused.connect(self._halves.share_soon)
        services.settings_changed.connect(self._follow_settings)

    def begin(self, reading: Reading) -> None:
        self._leave()
        self.commands.changes.setChecked(False)
        for part in self._parts:
            part.show_reading(reading)

    def show_nothing(self) -> None:
        self._leave()
        for part in (self, *self._parts):
            part.reading = None
        self.editor.clear()

    def refresh(self, reading: Reading) -> None:
        self.notice.say(list(_notices(reading)))
        comparing = self.commands.changes.isChecked() and self.commands.changes.isEnabled()
        if comparing == self.changes.isHidden():
            self.changes.setVisible(comparing)
            self.changes.refresh(reading)
        self._fold()
        self._halves.share_soon()

    def take_focus(self) -> None:
        addendum = self.aftermath.addendum
        (addendum if addendum.isVisible() else self.editor).setFocus()

    def go_to_findings(self) -> None:
        self.commands.changes.setChecked(False)
        self.arrange()
        self._lower.show()
        self.findings.show()
        self.findings.take_focus()
        self.arrange()

    def go_to_next_stop(self) -> None:
        self.editor.setFocus()
        self.editor.focusNextPrevChild(True)

    def arrange(self) -> None:
        if self.reading:
            self.refresh(self.reading)

    def insert_macro(self) -> None:
        """The one whose name has just been typed, or else one from a list."""
        if (reading := self.reading) is None:
            return
        if not reading.signed and reading.writing.expand_macro():
            return
        self.macros.clear()
        for name in sorted(self._services.settings.macros, key=str.casefold):
            self.macros.addAction(name.replace("&", "&&"), partial(reading.insert_macro, name))
        if self.macros.isEmpty():
            self.macros.addAction(NO_MACROS).setEnabled(False)
        self.take_focus()
        field = self.aftermath.addendum if reading.signed else self.editor
        self.macros.popup(field.viewport().mapToGlobal(field.cursorRect().bottomLeft()))

    def sign(self, *, anyway: bool = False) -> None:
        # Words that an input method is still composing are part of what the reader sees.
        QGuiApplication.inputMethod().commit()
        within = self.isAncestorOf(self.window().focusWidget() or self.window())
        if self.review.sign(anyway=anyway) and within:
            self.editor.setFocus()
        self.arrange()

    def ask_to_retract(self, reading: Reading) -> None:
        RetractionDialog(reading, self).open()

    def _leave(self) -> None:
        """The RIS may open another study at any moment. Nothing meant for the last may reach it."""
        self.macros.close()
        for dialog in self.findChildren(RetractionDialog):
            dialog.reject()
        if self.editor.hasFocus():
            QGuiApplication.inputMethod().reset()

    def _follow_settings(self) -> None:
        if self.reading:
            self.reading.follow_settings()

    def _put_right(self, start: int, end: int) -> None:
        self.editor.setFocus()
        self.editor.go_to(start, end)

    def _fold(self) -> None:
        """A long report folds the findings away, unless the reader is working in them."""
        comparing = not self.changes.isHidden()
        listed = bool(self.reading and self.reading.findings) and not comparing
        in_use = self.findings.isAncestorOf(self.window().focusWidget() or self)
        shown = listed and (in_use or not (self._halves.crowded or self.review.is_open))
        self.findings.setVisible(shown)
        self._lower.setVisible(shown or comparing)
        self.unfold.setVisible(listed and not shown)

    def _lay_out(self) -> None:
        key = Label("    ".join(f"{m.sign} {m.meaning}" for m in MARKS.values()), style="footnote")
        legend = Bar("legend")
        legend.fill(key, self.unfold, stretch=key)
        if row := legend.layout():
            row.setContentsMargins(12, 1, 12, 1)
        upper, self._lower = QWidget(), QWidget()
        stack(upper, self.editor, self.questions, legend, self.aftermath, stretch=self.editor)
        stack(self._lower, self.findings, self.changes, stretch=self.findings)
        self._halves = Halves(self.editor, upper, self._lower)
        self._halves.shared.connect(self._fold)
        below = (self.findings.unchecked, self.review, self.signing)
        stack(self, self.commands, self.notice, self._halves, *below, stretch=self._halves)


def _notices(reading: Reading) -> Iterator[str]:
    draft, covered = reading.draft, reading.signatures.images_covered
    if reading.problem:
        yield reading.problem
    if covered is not None and covered < len(reading.study.images):
        yield "An image arrived after signing. Look at it, and add an addendum."
    if draft is None or reading.signed:
        return
    if draft.status is not Status.DRAFTED:
        yield f"No draft. {draft.reason}"
    elif draft.forced:
        yield f"Drafted although declined, so trust none of it. {draft.reason}"
    if draft.status is Status.DRAFTED and len(draft.views) < len(reading.study.images):
        yield "An image arrived after the draft was made. The model has not seen it."
    yield from draft.notices
    yield from (problem for problem in draft.problems if problem not in (draft.reason or ""))
