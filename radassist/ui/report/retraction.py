"""Taking back a report that was signed for the wrong patient."""

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from radassist.errors import RadAssistError
from radassist.ui.patient import patient_name
from radassist.ui.widgets import Label, Notice, TransientDialog
from radassist.workflow.reading import Reading


class RetractionDialog(TransientDialog):
    def __init__(self, reading: Reading, parent: QWidget) -> None:
        super().__init__(parent, "Retract the report")
        self._reading = reading
        study = reading.study
        self.reason = QLineEdit(placeholderText="Reason")
        self.reason.setAccessibleName("Reason")
        self.problem = Notice()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Retract", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        explanation = (
            f"Retract the report of {patient_name(study)}, accession {study.accession}?\n\n"
            "It stays on record, marked as entered in error, and the study is to be read again. "
            "This cannot be undone. To correct a report, add an addendum instead."
        )
        column = QVBoxLayout(self)
        for widget in (Label(explanation, wrap=True), self.reason, self.problem, buttons):
            column.addWidget(widget)
        self.setMinimumWidth(440)

    def accept(self) -> None:
        try:
            self._reading.retract(self.reason.text())
        except RadAssistError as error:
            self.problem.say([str(error)])
        else:
            super().accept()
