"""The open study's entry in the correction log."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from radassist.errors import RadAssistError
from radassist.ui.widgets import TransientDialog, stack
from radassist.workflow.corrections.entry import log_entry
from radassist.workflow.workstation import Workstation


class EntryDialog(TransientDialog):
    """Modal, so that it is never left beside another patient's images."""

    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        if workstation.reading is None:
            raise RadAssistError("No study is open.")
        entry = log_entry(workstation.records, workstation.reading.study)
        super().__init__(parent, f"Corrections to {entry.accession or 'this report'}")
        self.setModal(True)
        self.resize(760, 420)
        self.text = QPlainTextEdit("\n".join(entry.lines()), readOnly=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        stack(self, self.text, stretch=self.text)
