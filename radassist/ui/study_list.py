"""The list of studies."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from radassist.records.entries import ListedStudy
from radassist.ui.patient import day, patient_name
from radassist.workflow.workstation import Workstation

KEY = Qt.ItemDataRole.UserRole


class StudyList(QListWidget):
    chosen = Signal(str)

    def __init__(self, workstation: Workstation) -> None:
        super().__init__()
        self._workstation = workstation
        self._items: dict[str, QListWidgetItem] = {}
        self.setAccessibleName("Studies")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(self._choose)
        workstation.studies_changed.connect(self._fill)
        workstation.progress_changed.connect(self._update)

    def select_open_study(self) -> None:
        if reading := self._workstation.reading:
            with QSignalBlocker(self):
                self.setCurrentItem(self._items[reading.study.key])

    def _choose(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(KEY))

    def _fill(self) -> None:
        for key in self._workstation.studies:
            if key not in self._items:
                self._items[key] = QListWidgetItem(self)
                self._items[key].setData(KEY, key)
            self._update(key)

    def _update(self, key: str) -> None:
        self._items[key].setText(_describe(self._workstation.studies[key]))


def _describe(listed: ListedStudy) -> str:
    study = listed.study
    state = " · ".join(filter(None, [listed.progress.capitalize(), day(study.study_date)]))
    return f"{patient_name(study)}\n{study.accession or 'No accession number'}\n{state}"
