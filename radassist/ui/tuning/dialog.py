"""Tuning, its result, and the model's versions. Reading goes on while it is open."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from radassist.ui.widgets import Label, Notice
from radassist.workflow.tuning.tuner import Tuner
from radassist.workflow.tuning.versions import OUTDATED, Listing

INTRODUCTION = (
    "RadAssist learns your wording and your findings from the reports signed on this machine, "
    "then tests itself on patients that it has not seen. You can go on reading meanwhile. "
    "Drafts change only when you choose the new model."
)
OVERRIDDEN = "This window was opened with --model, and drafts with that whichever one is active."


class TuningDialog(QDialog):
    def __init__(self, tuner: Tuner, parent: QWidget) -> None:
        super().__init__(parent)
        self.tuner = tuner
        self._listing: Listing | None = None
        self.setWindowTitle("Tune the model")
        self.resize(760, 600)
        self.notice = Notice()
        self.step = Label()
        self.bar = QProgressBar(textVisible=False)
        self.outcome = QPlainTextEdit(readOnly=True, placeholderText="The result appears here.")
        self.outcome.setAccessibleName("Result of tuning")
        self.versions = QListWidget()
        self.versions.setAccessibleName("Model versions")
        self.versions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.start = _button("&Tune now", tuner.start)
        self.cancel = _button("&Cancel tuning", tuner.cancel)
        self.adopt = _button("&Draft with the new model", self._adopt)
        self.activate = _button("&Activate", self._activate)
        self.roll_back = _button("&Roll back", tuner.roll_back)

        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(Label(INTRODUCTION, wrap=True))
        column.addWidget(self.notice)
        column.addLayout(_row(self.start, self.cancel, self.adopt, self.step, None))
        column.addWidget(self.bar)
        column.addWidget(self.outcome, 2)
        column.addWidget(Label("VERSIONS", style="group"))
        column.addWidget(self.versions, 1)
        column.addLayout(_row(self.activate, self.roll_back, None, _button("Close", self.close)))

        self.versions.currentRowChanged.connect(self._show_choice)
        tuner.changed.connect(self._show)
        self._show()

    def present(self) -> None:
        self.tuner.refresh()
        self.show()
        self.raise_()

    def _show(self) -> None:
        tuner, progress, outcome = self.tuner, self.tuner.progress, self.tuner.outcome
        outdated = bool(tuner.listing and tuner.listing.outdated)
        notices = (tuner.problem, OVERRIDDEN * tuner.overridden, OUTDATED * outdated)
        self.notice.say([text for text in notices if text])
        self.start.setEnabled(not progress)
        for widget in (self.cancel, self.step, self.bar):
            widget.setVisible(bool(progress))
        if progress:
            count = f": {progress.done:,} of {progress.total:,}" if progress.total else "…"
            self.step.setText(progress.step + count)
            self.bar.setRange(0, progress.total)
            self.bar.setValue(progress.done)
        if (text := "\n".join(outcome.lines() if outcome else ())) != self.outcome.toPlainText():
            self.outcome.setPlainText(text)
        if tuner.listing and tuner.listing != self._listing:
            self._show_versions(tuner.listing)
        active = (
            [model.name for model in tuner.listing.models if model.active] if tuner.listing else []
        )
        self.adopt.setVisible(
            bool(outcome and outcome.tuning.passed and outcome.version not in active)
        )
        self._show_choice()

    def _show_versions(self, listing: Listing) -> None:
        self._listing = listing
        self.versions.clear()
        for row, model in enumerate(listing.models):
            self.versions.addItem(f"{model.name}{' (active)' * model.active}\n{model.summary}")
            if model.active:
                self.versions.setCurrentRow(row)

    def _show_choice(self) -> None:
        listing, row = self._listing, self.versions.currentRow()
        chosen = listing.models[row] if listing and 0 <= row < len(listing.models) else None
        self.activate.setEnabled(bool(chosen and not chosen.active))
        self.roll_back.setEnabled(bool(listing and listing.previous))

    def _adopt(self) -> None:
        if self.tuner.outcome:
            self.tuner.activate(self.tuner.outcome.version)

    def _activate(self) -> None:
        if self._listing:
            self.tuner.activate(self._listing.models[self.versions.currentRow()].name)


def _button(text: str, do: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: do())
    return button


def _row(*widgets: QWidget | None) -> QHBoxLayout:
    """None takes the spare width."""
    row = QHBoxLayout()
    for widget in widgets:
        if widget:
            row.addWidget(widget)
        else:
            row.addStretch()
    return row
