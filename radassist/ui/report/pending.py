"""The critical results that nobody has been told of yet."""

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from radassist.errors import RadAssistError
from radassist.records.entries import PendingCall
from radassist.reporting.calls import Outcome
from radassist.ui.patient import patient_name
from radassist.ui.report.call_form import CallForm
from radassist.ui.report.signing import moment
from radassist.ui.widgets import Label, Notice, TransientDialog
from radassist.workflow.signing import record_call
from radassist.workflow.workstation import Workstation

Role = QDialogButtonBox.ButtonRole


class PendingCallsDialog(TransientDialog):
    def __init__(self, workstation: Workstation, parent: QWidget) -> None:
        super().__init__(parent, "Pending calls")
        self._workstation = workstation
        self._calls: list[PendingCall] = []
        self.form: CallForm | None = None
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["PATIENT", "ID", "ACCESSION", "RESULT", "SIGNED", "BY"])
        self.table.currentItemChanged.connect(self._ask)
        self.problem = Notice()
        self._none = Label("No call is pending.", style="muted")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.open_study = buttons.addButton("&Open the study", Role.ActionRole)
        self.record = buttons.addButton("&Record the call", Role.ActionRole)
        self.open_study.clicked.connect(self._open_study)
        self.record.clicked.connect(self._record)
        buttons.rejected.connect(self.reject)
        self._column = QVBoxLayout(self)
        for widget in (self.table, self._none, self.problem, buttons):
            self._column.addWidget(widget)
        self.record.setDefault(True)
        self.resize(780, 380)
        self._list()

    def _list(self) -> None:
        records = self._workstation.records
        self.table.clear()
        self._calls = []
        for call in records.reports.pending_calls():
            if study := records.study(call.study_key):
                note = "" if records.reports.signed(study.key) else " (report retracted)"
                who = [patient_name(study), study.patient.id, study.accession]
                what = [call.result + note, moment(call.since), call.reader]
                self._calls.append(call)
                QTreeWidgetItem(self.table, who + what)
        for column in range(self.table.columnCount()):
            self.table.resizeColumnToContents(column)
        self._none.setVisible(not self._calls)
        for button in (self.open_study, self.record):
            button.setEnabled(bool(self._calls))
        if first := self.table.topLevelItem(0):
            self.table.setCurrentItem(first)

    def _ask(self, row: QTreeWidgetItem | None) -> None:
        """Afresh for each, so that one patient's call is not recorded for another."""
        if self.form:
            self.form.hide()
            self.form.deleteLater()
        self.form = CallForm(self._chosen.result, (Outcome.TOLD, Outcome.KNOWN)) if row else None
        self.problem.say([])
        if self.form:
            self._column.insertWidget(1, self.form)
            QWidget.setTabOrder(self.table, self.form.person)

    @property
    def _chosen(self) -> PendingCall:
        return self._calls[self.table.currentIndex().row()]

    def _open_study(self) -> None:
        with self._workstation.reporting_problems():
            self._workstation.read(self._chosen.study_key)
        self.accept()

    def _record(self) -> None:
        if self.form is None:
            return
        workstation, key = self._workstation, self._chosen.study_key
        try:
            record_call(workstation.services, key, self.form.call())
        except RadAssistError as error:
            self.problem.say([str(error)])
            return
        if workstation.reading and workstation.reading.study.key == key:
            workstation.reading.follow_records()
        workstation.signed.emit(key)
        self._list()
