"""Who was told of a critical result, and when."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import (
    QButtonGroup,
    QDateTimeEdit,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from radassist.errors import RadAssistError
from radassist.reporting.calls import Call, Outcome
from radassist.ui.widgets import Label


class CallForm(QWidget):
    """No outcome is the default. Typing a name chooses "told"."""

    def __init__(self, result: str, outcomes: Sequence[Outcome] = tuple(Outcome)) -> None:
        super().__init__()
        self.result = result
        self.outcomes = {outcome: QRadioButton(f"&{outcome.capitalize()}") for outcome in outcomes}
        self.person = QLineEdit(placeholderText="Who was told")
        self.person.setAccessibleName("Who was told")
        self.time = QDateTimeEdit(QDateTime.currentDateTime())
        self.time.setAccessibleName("When")
        self.time.setLocale(QLocale.c())
        self.time.setDisplayFormat("d MMM yyyy  HH:mm")
        self.time.setButtonSymbols(QDateTimeEdit.ButtonSymbols.NoButtons)
        self._time_given = False
        self.time.dateTimeChanged.connect(self._note_time)
        self.person.textEdited.connect(self._note_person)
        self.setFocusProxy(self.person)

        choices, details, group = QHBoxLayout(), QHBoxLayout(), QButtonGroup(self)
        details.addWidget(self.person, 1)
        details.addWidget(self.time)
        for button in self.outcomes.values():
            group.addButton(button)
            choices.addWidget(button)
        choices.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(Label(f"Critical result: {result}", style="critical", wrap=True))
        column.addLayout(details)
        column.addLayout(choices)

    @property
    def outcome(self) -> Outcome | None:
        return next((each for each, button in self.outcomes.items() if button.isChecked()), None)

    def choose(self, outcome: Outcome) -> None:
        self.outcomes[outcome].setChecked(True)

    def call(self) -> Call:
        if self.outcome is None:
            raise RadAssistError(f"Say who was told of the {self.result}, or choose otherwise.")
        if self.outcome is not Outcome.TOLD:
            return Call(self.result, self.outcome)
        at = datetime.fromtimestamp(self.time.dateTime().toSecsSinceEpoch()).astimezone()
        if at > datetime.now().astimezone():
            raise RadAssistError(f"The time of the call about the {self.result} is in the future.")
        return Call(self.result, Outcome.TOLD, self.person.text().strip(), at)

    def _note_time(self) -> None:
        self._time_given |= self.time.hasFocus()

    def _note_person(self) -> None:
        """The form may have been open all through the call."""
        self.choose(Outcome.TOLD)
        if not self._time_given:
            self.time.setDateTime(QDateTime.currentDateTime())
