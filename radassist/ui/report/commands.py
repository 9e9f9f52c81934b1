"""The Report menu, and the row of buttons above the report."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton, QWidget

from radassist.drafting.draft import Status
from radassist.language.slots import Style
from radassist.ui.report.choice import Choice
from radassist.ui.report.follower import Follower
from radassist.ui.report.keys import GO_TO_REPORT, KeyPriority
from radassist.ui.report.questions import NO_KEY, YES_KEY
from radassist.ui.widgets import Bar
from radassist.workflow.reading import Reading

if TYPE_CHECKING:
    from radassist.ui.report.pane import ReportPane

STYLES = {Style.CONCISE: "Concise", Style.PROSE: "Full prose", Style.STRUCTURED: "By organ"}


class Commands(Bar, Follower):
    def __init__(self, pane: "ReportPane") -> None:
        super().__init__("tools")
        self._pane = pane
        add, editor = self._add, pane.editor
        add("&Go to the report", [GO_TO_REPORT], lambda _: pane.take_focus())
        self._findings = add("Go to the &findings", ["Ctrl+G"], lambda _: pane.go_to_findings())
        tab = add("Next &question or field\tTab", [], lambda _: pane.go_to_next_stop())
        self._answers = [
            add("Answer &yes", [YES_KEY], lambda _: pane.questions.answer(present=True)),
            add("Answer &no", [NO_KEY], lambda _: pane.questions.answer(present=False)),
        ]
        pane.addAction(pane.findings.controls.menu.menuAction())
        self._separate()
        self.normal = add("N&ormal report", ["Ctrl+N"], lambda r: r.writing.report_normal())
        self.macro = add("&Macro", ["Ctrl+M"], lambda _: pane.insert_macro())
        self._styles = [
            add(f"Style: {name.lower()}", [f"Alt+{n}"], partial(_set_style, style))
            for n, (style, name) in enumerate(STYLES.items(), start=1)
        ]
        undo = add("&Undo", ["Ctrl+Z"], lambda _: editor.undo())
        redo = add("&Redo", ["Ctrl+Shift+Z"], lambda _: editor.redo())
        self._unsigned = [tab, self.normal, undo, redo]
        self._separate()
        self.reveal = add("Show the &draft", ["Ctrl+R"], Reading.reveal)
        self.force = add("Draft any&way", [], lambda r: r.redraft({}, force=True))
        self.changes = add("&Changes against the draft", ["Ctrl+T"], lambda _: pane.arrange())
        self.changes.setCheckable(True)
        self._separate()
        anyway = ["Ctrl+Shift+Return", "Ctrl+Shift+Enter"]
        self._signing = [
            add("&Sign", ["Ctrl+Return", "Ctrl+Enter"], lambda _: pane.sign()),
            add("Sign despite what is &listed", anyway, lambda _: pane.sign(anyway=True)),
        ]
        self.addendum = add("&Addendum", ["Ctrl+Shift+A"], lambda _: pane.aftermath.open_addendum())
        self.retract = add("Re&tract…", [], pane.ask_to_retract)
        KeyPriority(pane)

        self.style_choice = Choice("Style", list(STYLES.values()))
        self.style_choice.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.style_choice.activated.connect(lambda index: self._styles[index].trigger())
        self._buttons = {
            action: _button(text, action)
            for text, action in {
                "Show the draft  Ctrl+R": self.reveal,
                "Draft anyway": self.force,
                "Normal": self.normal,
                "Macro": self.macro,
                "Addendum": self.addendum,
                "Retract…": self.retract,
                "Changes": self.changes,
            }.items()
        }
        space = QWidget()
        *left, right = self._buttons.values()
        self.fill(self.style_choice, *left, space, right, stretch=space)

    def refresh(self, reading: Reading) -> None:
        signed, draft, style = bool(reading.signed), reading.draft, reading.manuscript.work.style
        status = draft.status if draft and not signed and not reading.drafting else None
        groups = (
            (self._unsigned, not signed),
            (self._answers, not signed and bool(reading.writing.questions)),
            (self._styles, not signed and bool(style and reading.findings)),
            ([self._findings], bool(reading.findings)),
            ([self.changes], style is not None),
            ([self.macro], not signed or self._pane.aftermath.addendum.isVisibleTo(self._pane)),
            ([self.reveal], reading.draft_hidden and status in (None, Status.DRAFTED)),
            ([self.force], status is Status.DECLINED),
            ([self.addendum, self.retract], signed),
            (self._signing, not signed or bool(reading.signatures.addendum.strip())),
        )
        for actions, enabled in groups:
            for action in actions:
                action.setEnabled(enabled)
        for action, button in self._buttons.items():
            button.setVisible(action.isEnabled())
        self.style_choice.setVisible(self._styles[0].isEnabled())
        self.style_choice.setCurrentIndex(list(STYLES).index(style) if style else -1)

    def _add(self, text: str, keys: list[str], do: Callable[[Reading], object]) -> QAction:
        action = self._pane.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        # A held key must not answer the next question, or sign the next study.
        action.setAutoRepeat(False)
        action.triggered.connect(lambda: self.reading and do(self.reading))
        return action

    def _separate(self) -> None:
        self._pane.addAction("").setSeparator(True)


def _set_style(style: Style, reading: Reading) -> None:
    reading.writing.set_style(style)


def _button(text: str, action: QAction) -> QPushButton:
    """It leaves the focus, and so the cursor, in the report."""
    button = QPushButton(text)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    button.hide()
    button.setCheckable(action.isCheckable())
    button.clicked.connect(action.trigger)
    action.toggled.connect(button.setChecked)
    return button
