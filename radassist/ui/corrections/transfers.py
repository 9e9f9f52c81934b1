"""The dialogs that move records in and out: import, export, backup and restore."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from radassist.errors import RadAssistError
from radassist.records.settings import load_settings
from radassist.ui.corrections.tasks import TaskDialog
from radassist.workflow.corrections.backup import back_up
from radassist.workflow.corrections.exporting import Contents, export_training
from radassist.workflow.corrections.importing import import_reports
from radassist.workflow.corrections.restoring import Restored, restore
from radassist.workflow.workstation import Workstation

ENCODINGS = {
    "Unicode (Excel's CSV UTF-8)": "utf-8-sig",
    "Western (Excel's plain CSV)": "cp1252",
}
CONTENTS = {
    "De-identified: names, numbers and dates removed": Contents.DEIDENTIFIED,
    "Synthetic: each report written again from its findings": Contents.SYNTHETIC,
    "Identified: as signed, to train within the site": Contents.IDENTIFIED,
}
TABLES = "Tables (*.csv *.tsv *.txt)"
BACKUPS = "Backups (*.zip)"


class PathField(QWidget):
    def __init__(self, dialog: TaskDialog, label: str, ask: Callable[[], str]) -> None:
        super().__init__()
        self._label = label
        self.line, browse = QLineEdit(), QPushButton("Choose…", autoDefault=False)
        self.line.setAccessibleName(label)
        browse.clicked.connect(lambda: self.line.setText(ask() or self.line.text()))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line, 1)
        row.addWidget(browse)
        dialog.form.addRow(label, self)

    @property
    def path(self) -> Path:
        if not self.line.text().strip():
            raise RadAssistError(f"Choose the {self._label.lower()}.")
        return Path(self.line.text().strip()).expanduser()


def _choice(dialog: TaskDialog, label: str, texts: list[str]) -> QComboBox:
    box = QComboBox()
    box.addItems(texts)
    dialog.form.addRow(label, box)
    return box


class ImportDialog(TaskDialog):
    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        about = (
            "Load reports that were signed elsewhere, for the model to learn from. The table needs"
            " the columns accession, findings, impression and reader. It is safe to repeat."
        )
        super().__init__(parent, workstation, "Import reports", about, "Import")
        self.table = PathField(
            self, "Table", lambda: QFileDialog.getOpenFileName(self, filter=TABLES)[0]
        )
        self.encoding = _choice(self, "Encoding", list(ENCODINGS))
        self.images = PathField(
            self, "Image folder", lambda: QFileDialog.getExistingDirectory(self)
        )

    def begin(self) -> None:
        table, images = self.table.path, self.images.path
        encoding = ENCODINGS[self.encoding.currentText()]
        self.workstation.save()
        self.run(
            lambda records, progress: import_reports(
                records, table, images, encoding=encoding, progress=progress
            ),
            lambda result: self.say(result.summary, [*result.refused, *result.unreadable]),
        )


class ExportDialog(TaskDialog):
    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        about = (
            "Write every signed report and its images to a new or empty folder, to train on."
            " No method removes every identifier: look through the export before it leaves."
        )
        super().__init__(parent, workstation, "Export for training", about, "Export")
        self.folder = PathField(self, "Folder", lambda: QFileDialog.getExistingDirectory(self))
        self.contents = _choice(self, "Contents", list(CONTENTS))

    def begin(self) -> None:
        folder, contents = self.folder.path, CONTENTS[self.contents.currentText()]
        self.run(
            lambda records, progress: export_training(
                records, folder, contents=contents, progress=progress
            ),
            lambda result: self.say(result.summary),
        )


class BackupDialog(TaskDialog):
    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        about = (
            "Write the reports, the correction log and its images, the settings and this site's"
            " models to one file. You can go on reading meanwhile."
        )
        super().__init__(parent, workstation, "Back up", about, "Back up")
        name = str(Path.home() / f"radassist-{date.today()}.zip")
        self.file = PathField(
            self, "File", lambda: QFileDialog.getSaveFileName(self, dir=name, filter=BACKUPS)[0]
        )

    def begin(self) -> None:
        path = self.file.path
        self.workstation.save()
        self.run(
            lambda records, progress: back_up(records, path, progress=progress),
            lambda result: self.say(result.summary),
        )


class RestoreDialog(TaskDialog):
    """Modal, since it may bring the report of the study that is open."""

    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        about = (
            "Add what a backup has and these records lack. Nothing signed since is lost, no"
            " patient deleted since comes back, and nothing is sent."
        )
        super().__init__(parent, workstation, "Restore", about, "Restore")
        self.setModal(True)
        self.file = PathField(
            self, "File", lambda: QFileDialog.getOpenFileName(self, filter=BACKUPS)[0]
        )

    def begin(self) -> None:
        path, workstation = self.file.path, self.workstation
        workstation.save()
        if reading := workstation.reading:
            workstation.forget([reading.study.key])
        self.run(
            lambda records, progress: restore(records, path, progress=progress), self._restored
        )

    def _restored(self, result: Restored) -> None:
        services = self.workstation.services
        services.update_settings(**structs.asdict(load_settings(services.records.folder)))
        services.reload_model()
        self.workstation.refresh()
        self.say(result.summary, result.conflicts)
