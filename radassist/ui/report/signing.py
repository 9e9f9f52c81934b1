"""Signing, and what stands in its way."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPushButton, QWidget

from radassist.errors import RadAssistError
from radassist.reporting.checks import OpenItems
from radassist.ui.patient import day
from radassist.ui.widgets import Bar, Label, stack
from radassist.workflow.reading import Reading


class SigningBar(QWidget):
    """Open items are passed only by their own button, never by signing a second time."""

    def __init__(self, reader: str) -> None:
        super().__init__()
        self._reader = reader
        self._reading: Reading | None = None
        self._listed: Sequence[str] = ()

        self.obstacles = Label(wrap=True)
        self.sign_anyway = QPushButton("Sign anyway")
        self.sign_anyway.clicked.connect(lambda: self._sign(despite=self._listed))
        self._review = Bar("notice")
        self._review.fill(self.obstacles, self.sign_anyway, stretch=self.obstacles)
        self._review.hide()

        self.status = Label(style="footnote", wrap=True)
        # In a button's text, a single & marks a shortcut.
        self.button = QPushButton(f"Sign as {reader.replace('&', '&&')}")
        self.button.setObjectName("primary")
        self.button.setToolTip("Ctrl+Enter")
        self.button.setEnabled(False)
        self.button.clicked.connect(lambda: self._sign(despite=()))
        bar = Bar("bar")
        bar.fill(self.status, self.button, stretch=self.status)
        stack(self, self._review, bar, stretch=bar)

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        for event in (reading.report_changed, reading.state_changed):
            event.connect(self._review.hide)
            event.connect(lambda: self._show_status(reading))
        self._review.hide()
        self._show_status(reading)

    def _show_status(self, reading: Reading) -> None:
        self.button.setEnabled(not reading.signed and not reading.drafting)
        self.button.setVisible(not reading.signed)
        self.status.setText(f"{_status(reading)}\nResearch tool, not a medical device")

    def _sign(self, despite: Sequence[str]) -> None:
        if self._reading is None:
            return
        try:
            self._reading.sign(self._reader, despite=despite)
        except RadAssistError as error:
            self._listed = self._reading.open_items
            self.obstacles.setText(str(error))
            self.sign_anyway.setVisible(isinstance(error, OpenItems))
            self._review.show()


def _status(reading: Reading) -> str:
    if reading.signed:
        when = reading.signed.signed_at.astimezone()
        return f"Signed by {reading.signed.reader} on {day(when)} at {when:%H:%M}"
    if reading.drafting:
        return "Drafting…"
    if reading.draft and reading.draft.sentences:
        return f"Unsigned · drafted by model {reading.draft.model}"
    return "Unsigned"
