"""A dialog that runs slow work on the records, shows how far it is, and can stop it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from radassist.errors import RadAssistError
from radassist.records.store import Records
from radassist.ui.widgets import Label, TransientDialog
from radassist.workflow.corrections.progress import Progress
from radassist.workflow.jobs import Jobs
from radassist.workflow.workstation import Workstation

Result = TypeVar("Result")

REFRESH_MS = 100
WIDTH = 620


class TaskDialog(TransientDialog):
    """A subclass fills `form`, and its `begin` calls `run`."""

    def __init__(
        self, parent: QWidget, workstation: Workstation, title: str, about: str, verb: str
    ) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(WIDTH)
        self.workstation, self.running = workstation, False
        self._fields = QWidget()
        self.form = QFormLayout(self._fields)
        self.form.setContentsMargins(0, 4, 0, 4)
        self.status, self.details = Label(wrap=True), QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Problems")
        self.start, self.stop = QPushButton(verb), QPushButton("Close")
        self.start.setObjectName("primary")
        self.start.clicked.connect(self._begin)
        self.stop.clicked.connect(self.reject)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumHeight(6)
        self._lay_out(Label(about, style="muted", wrap=True))

        self._stopped, self._reached = Event(), ("", 0, 0)
        self._clock = QTimer(self, interval=REFRESH_MS)
        self._clock.timeout.connect(self._show_progress)
        jobs = self._jobs = Jobs(workstation.services.post)
        worker = self._worker = ThreadPoolExecutor(1, "records")
        for ending in (self._stopped.set, jobs.cancel, worker.shutdown):
            workstation.closing.connect(ending)
        self.finished.connect(lambda: worker.shutdown(wait=False))

    def begin(self) -> None:
        raise NotImplementedError

    def run(
        self, work: Callable[[Records, Progress], Result], done: Callable[[Result], object]
    ) -> None:
        """With a connection of its own, so that the window's never waits for it."""

        def progress(stage: str, count: int, total: int) -> None:
            if self._stopped.is_set():
                raise RadAssistError("Stopped.")
            self._reached = stage, count, total

        def task() -> Result:
            with closing(Records(self.workstation.records.folder)) as records:
                return work(records, progress)

        def succeeded(result: Result) -> None:
            self.say("")
            done(result)

        self._stopped.clear()
        self._reached = "Working", 0, 0
        self._set_running(True)
        self._show_progress()
        self._jobs.start(self._worker, task, succeeded, self.say)

    def say(self, outcome: str, problems: Sequence[str] = ()) -> None:
        self._set_running(False)
        self.status.setText(outcome)
        self.details.setPlainText("\n".join(problems))
        self.details.setVisible(bool(problems))
        self.adjustSize()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if first := self._fields.findChild(QLineEdit):
            first.setFocus()

    def reject(self) -> None:
        """While it runs, closing stops it. The dialog stays, to say how it ended."""
        if self.running:
            self._stopped.set()
        else:
            super().reject()

    def _begin(self) -> None:
        try:
            self.begin()
        except RadAssistError as error:
            self.say(str(error))

    def _set_running(self, running: bool) -> None:
        self.running = running
        for widget in (self._fields, self.start):
            widget.setEnabled(not running)
        self.stop.setText("Stop" if running else "Close")
        self._bar.setVisible(running)
        (self._clock.start if running else self._clock.stop)()

    def _show_progress(self) -> None:
        stage, count, total = self._reached
        self.status.setText(f"{stage}: {count:,} of {total:,}" if total else f"{stage}…")
        self._bar.setRange(0, total)
        self._bar.setValue(count)

    def _lay_out(self, about: Label) -> None:
        column, buttons = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        for widget in (about, self._fields, self._bar, self.status, self.details):
            column.addWidget(widget, int(widget is self.details))
        buttons.addStretch()
        buttons.addWidget(self.stop)
        buttons.addWidget(self.start)
        column.addLayout(buttons)
        self.start.setDefault(True)
        self._bar.hide()
        self.details.hide()
