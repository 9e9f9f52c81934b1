"""The Sign button, and who has signed."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from radassist.ui.patient import day
from radassist.ui.report.follower import Follower
from radassist.ui.widgets import Bar, Label
from radassist.workflow.reading import Reading

WIDEST_NAME = 190


class SigningBar(Bar, Follower):
    def __init__(self) -> None:
        super().__init__("bar")
        self.status = Label(style="footnote", wrap=True)
        self.button = QPushButton()
        self.button.setObjectName("primary")
        self.button.setToolTip("Ctrl+Enter")
        self.fill(self.status, self.button, stretch=self.status)

    def refresh(self, reading: Reading) -> None:
        name = self.fontMetrics().elidedText(
            reading.reader, Qt.TextElideMode.ElideRight, WIDEST_NAME
        )
        verb = "Sign addendum" if reading.signed else "Sign"
        # In a button's text, a single & marks a shortcut.
        self.button.setText(f"{verb} as {name.replace('&', '&&')}")
        self.button.setVisible(not reading.signed or bool(reading.signatures.addendum.strip()))
        self.status.setText(f"{_status(reading)}\nResearch tool, not a medical device")


def moment(at: datetime) -> str:
    local = at.astimezone()
    return f"{day(local)} at {local:%H:%M}"


def _status(reading: Reading) -> str:
    if reading.signed:
        return f"Signed by {reading.signed.reader} on {moment(reading.signed.signed_at)}"
    if reading.drafting:
        return "Drafting…"
    if reading.draft and reading.manuscript.work.written:
        return f"Unsigned · model {reading.draft.model}"
    return "Unsigned"
