"""Who opened, signed, exported or deleted what."""

from functools import cache

from PySide6.QtWidgets import QCheckBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from radassist.records.audit import audit_trail
from radassist.ui.patient import patient_name
from radassist.ui.report.signing import moment
from radassist.ui.widgets import Label, TransientDialog
from radassist.workflow.workstation import Workstation

MOST_ROWS = 500


class AuditDialog(TransientDialog):
    def __init__(self, workstation: Workstation, parent: QWidget) -> None:
        super().__init__(parent, "Audit trail")
        self._records = workstation.records
        self._open_key = workstation.reading.study.key if workstation.reading else None
        self.only_open = QCheckBox("Only the &open study")
        self.only_open.setEnabled(self._open_key is not None)
        self.only_open.toggled.connect(self._list)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["WHEN", "WHO", "DID", "PATIENT", "ACCESSION"])
        note = f"The latest {MOST_ROWS} at most. The command radassist audit gives them all."
        column = QVBoxLayout(self)
        for widget in (self.only_open, self.table, Label(note, style="footnote")):
            column.addWidget(widget)
        self.resize(780, 460)
        self._list()

    def _list(self) -> None:
        key = self._open_key if self.only_open.isChecked() else None
        study_of = cache(self._records.study)
        self.table.clear()
        for entry in reversed(audit_trail(self._records.database, key, latest=MOST_ROWS)):
            study = study_of(entry.study_key) if entry.study_key else None
            about = [patient_name(study), study.accession] if study else ["(not on record)"]
            QTreeWidgetItem(self.table, [moment(entry.at), entry.reader, entry.action, *about])
        for column in range(self.table.columnCount()):
            self.table.resizeColumnToContents(column)
