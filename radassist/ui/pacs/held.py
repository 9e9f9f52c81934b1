"""Studies that were sent again with other details."""

from PySide6.QtWidgets import QMessageBox, QWidget

from radassist.records.received import Held
from radassist.ui.pacs.dialogs import TableDialog
from radassist.ui.patient import patient_name
from radassist.workflow.pacs.link import Link

EXPLANATION = (
    "Accepting another patient's details lists the images as a study of their own. The known study"
    " stays: retract its report if it names the wrong patient."
)


class HeldDialog(TableDialog[Held]):
    def __init__(self, parent: QWidget, link: Link) -> None:
        super().__init__(parent, "Held for review", ("Known as", "Accession", "Images", "Changes"))
        self._link = link
        self.accept_details = self.action("&Accept", lambda: self._settle(accept=True))
        self.discard = self.action("&Discard…", lambda: self._settle(accept=False))
        self.lay_out([self.discard, self.accept_details])
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.keep_fresh(self._refresh)

    def _refresh(self) -> None:
        if (held := self._link.received.held()) != self.rows:
            self.show_rows(held, _cells, lambda one: one.id)
            self._follow_selection()

    def _follow_selection(self) -> None:
        for button in (self.accept_details, self.discard):
            button.setEnabled(bool(self.selected))
        changes = "".join(f"{held.changes}\n" for held in self.selected)
        self.status.setText(changes + EXPLANATION if self.rows else "Nothing is held.")

    def _settle(self, *, accept: bool) -> None:
        (held,) = self.selected
        question = "Delete the images that came with the new details?"
        if (
            accept
            or QMessageBox.question(self, "Discard", question) == QMessageBox.StandardButton.Yes
        ):
            self._link.run(
                lambda hospital: (hospital.inbox.accept if accept else hospital.inbox.discard)(
                    held
                ),
                lambda _: self._refresh(),
                self.status.setText,
                alive=self.alive,
            )


def _cells(held: Held) -> tuple[str, ...]:
    known = held.known
    return patient_name(known), known.accession, str(len(held.arrived.images)), held.changes
