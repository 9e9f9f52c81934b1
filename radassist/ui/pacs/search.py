"""Searching a PACS, and retrieving from it."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLineEdit, QWidget

from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import load_network
from radassist.imaging.study import Study
from radassist.ui.pacs.dialogs import TableDialog
from radassist.ui.patient import day, patient_name
from radassist.ui.widgets import Bar
from radassist.workflow.pacs.link import Link

if TYPE_CHECKING:
    from radassist.exchange.network.queries import Matches
    from radassist.workflow.pacs.hospital import Hospital

DAYS_BACK = {"Any date": None, "Today": 0, "Since yesterday": 1, "7 days": 6, "30 days": 29}
COLUMNS = ("Patient", "ID", "Born", "Accession", "Date", "Description")


class SearchDialog(TableDialog[Study]):
    def __init__(self, parent: QWidget, link: Link) -> None:
        if not (archives := load_network().sources):
            raise RadAssistError("No PACS is set up. Add one under PACS > Settings.")
        super().__init__(parent, "Search the PACS", COLUMNS)
        self._link, self._searched = link, ""
        self.server, self.period = QComboBox(), QComboBox()
        self.server.setAccessibleName("PACS")
        self.period.setAccessibleName("Date")
        self.server.addItems([server.name for server in archives])
        self.period.addItems(list(DAYS_BACK))
        labels = "Name: family, given", "Patient ID", "Accession"
        self.name, self.patient_id, self.accession = map(_field, labels)
        self.search = self.action("&Search", self._search)
        self.search.setDefault(True)
        self.retrieve = self.action("&Retrieve", self._retrieve)
        self.retrieve.setObjectName("primary")
        fields = Bar("banner")
        criteria = self.name, self.patient_id, self.accession, self.period
        fields.fill(self.server, *criteria, self.search, stretch=self.name)
        self.lay_out([self.retrieve], fields)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.itemSelectionChanged.connect(lambda: self._set_busy(not self.search.isEnabled()))
        self.table.itemActivated.connect(lambda: self.retrieve.click())
        self._set_busy(False)
        self.name.setFocus()

    def _search(self) -> None:
        from radassist.exchange.network.queries import Search

        days = DAYS_BACK[self.period.currentText()]
        search = Search(
            name=self.name.text(),
            patient_id=self.patient_id.text(),
            accession=self.accession.text(),
            since=None if days is None else date.today() - timedelta(days),
        )
        name = self._searched = self.server.currentText()
        self.show_rows([], _cells, id)
        self._set_busy(True)
        self.status.setText("Searching…")
        self._link.run(
            lambda hospital: hospital.search(hospital.pacs(name), search),
            self._show_matches,
            self._finish,
            alive=self.alive,
        )

    def _show_matches(self, matches: "Matches") -> None:
        self.show_rows(matches.studies, _cells, id)
        more = " There are more: narrow the search." if matches.incomplete else ""
        self._finish(f"Radiograph studies found: {len(matches.studies) or 'none'}.{more}")

    def _retrieve(self) -> None:
        name, wanted = self._searched, self.selected

        def retrieve(hospital: "Hospital") -> tuple[list[Study], list[str]]:
            return hospital.retrieve_all(hospital.pacs(name), wanted)

        self._set_busy(True)
        self.status.setText("Retrieving…")
        self._link.run(retrieve, lambda result: self._retrieved(*result), self._tell)

    def _retrieved(self, studies: list[Study], problems: list[str]) -> None:
        """Once the dialog is closed the reader has moved on, and keeps the open study."""
        workstation = self._link.workstation
        workstation.refresh()
        if problems:
            self._tell("\n".join(problems))
        elif self.alive():
            workstation.read(studies[0].key)
            self.close()

    def _tell(self, problem: str) -> None:
        if self.alive():
            self._finish(problem)
        else:
            self._link.workstation.problems_found.emit([problem])

    def _finish(self, status: str) -> None:
        self._set_busy(False)
        self.status.setText(status)

    def _set_busy(self, busy: bool) -> None:
        self.search.setEnabled(not busy)
        self.retrieve.setEnabled(not busy and bool(self.selected))


def _field(label: str) -> QLineEdit:
    field = QLineEdit(placeholderText=label)
    field.setAccessibleName(label)
    return field


def _cells(study: Study) -> tuple[str, ...]:
    patient = patient_name(study), study.patient.id, day(study.patient.birth_date)
    time = f" {study.study_time:%H:%M}" if study.study_time else ""
    return *patient, study.accession, day(study.study_date) + time, study.description
