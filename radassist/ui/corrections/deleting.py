"""The dialog that deletes one patient."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QWidget

from radassist.errors import RadAssistError
from radassist.records.corrections.patients import Person
from radassist.ui.corrections.tasks import TaskDialog
from radassist.workflow.corrections.deleting import (
    NOT_REACHED,
    Deleted,
    delete_patient,
    find_patients,
    holdings,
)
from radassist.workflow.workstation import Workstation

LIST_HEIGHT = 110


class DeleteDialog(TaskDialog):
    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        about = (
            "Delete every study, report and stored image of one patient from this machine."
            f" {NOT_REACHED}"
        )
        super().__init__(parent, workstation, "Delete a patient", about, "Delete")
        self.setModal(True)
        self._people: list[Person] = []
        self.number = QLineEdit(placeholderText="Patient ID or accession number")
        self.matches = QListWidget()
        self.matches.setWordWrap(True)
        self.matches.setMaximumHeight(LIST_HEIGHT)
        self.sure = QCheckBox("I understand that this cannot be undone")
        self.form.addRow("Find", self.number)
        self.form.addRow("Patient", self.matches)
        self.form.addRow("", self.sure)
        # Enter must never delete.
        self.start.setDefault(False)
        for button in (self.start, self.stop):
            button.setAutoDefault(False)
        self.number.textChanged.connect(self._find)
        self.matches.currentRowChanged.connect(lambda: self.sure.setChecked(False))

    def begin(self) -> None:
        if self.matches.currentRow() < 0:
            raise RadAssistError("Find the patient, and choose them in the list.")
        if not self.sure.isChecked():
            raise RadAssistError("Tick the box to confirm.")
        person = self._people[self.matches.currentRow()]
        self.workstation.save()
        self.workstation.forget(study.key for study in person.studies)
        self.run(lambda records, _: delete_patient(records, person), self._deleted)

    def _find(self, number: str) -> None:
        records = self.workstation.records
        self.matches.clear()
        try:
            self._people = find_patients(records, number)
        except RadAssistError as error:
            self.status.setText(str(error) if number.strip() else "")
            return
        self.status.clear()
        self.matches.addItems([holdings(records, person) for person in self._people])
        if len(self._people) == 1:
            self.matches.setCurrentRow(0)

    def _deleted(self, deleted: Deleted) -> None:
        self.workstation.forget(deleted.keys)
        self.number.clear()
        self.say(deleted.summary)
