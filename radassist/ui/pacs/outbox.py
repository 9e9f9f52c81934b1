"""What has been sent, what is waiting, and what failed."""

from PySide6.QtWidgets import QWidget

from radassist.records.outbox import Entry
from radassist.ui.pacs.dialogs import TableDialog
from radassist.ui.patient import patient_name
from radassist.workflow.pacs.link import Link

FORMATS = {"sr": "SR", "dicom-pdf": "PDF", "hl7": "HL7", "key-images": "key images"}


class OutboxDialog(TableDialog[Entry]):
    def __init__(self, parent: QWidget, link: Link) -> None:
        super().__init__(parent, "Outbox", ("Patient", "Accession", "What", "To", "State", "Why"))
        self._outbox = link.outbox
        self.retry = self.action("&Try again now", self._outbox.retry)
        self.cancel = self.action("&Do not send", self._cancel)
        self.lay_out([self.cancel, self.retry])
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.keep_fresh(self._refresh)

    def _refresh(self) -> None:
        if (entries := self._outbox.entries()) != self.rows:
            self.show_rows(entries, _cells, lambda entry: entry.id)
            self.retry.setEnabled(any(entry.unsent for entry in entries))
            self._follow_selection()

    def _follow_selection(self) -> None:
        self.cancel.setEnabled(any(entry.unsent for entry in self.selected))
        problems = [entry.problem for entry in self.selected]
        self.status.setText("".join(problems) if self.rows else "Nothing has been sent yet.")

    def _cancel(self) -> None:
        for entry in self.selected:
            self._outbox.cancel(entry.id)
        self._refresh()


def _cells(entry: Entry) -> tuple[str, ...]:
    what = f"{entry.kind.capitalize()}, {FORMATS[entry.format]}"
    study = patient_name(entry.study), entry.study.accession
    return *study, what, entry.server, entry.state.capitalize(), entry.problem
