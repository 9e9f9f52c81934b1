"""The File menu's copy, print and export."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from radassist.errors import RadAssistError
from radassist.exchange.formats import Format
from radassist.exchange.formats.sheet import Sheet
from radassist.workflow.exporting import Exporter
from radassist.workflow.jobs import Jobs
from radassist.workflow.workstation import Workstation

MESSAGE_MS = 8000
LONGEST_STEM = 60


@dataclass(frozen=True)
class Choice:
    label: str
    format: Format
    ending: str
    key_images: bool = False


SIGNED = (
    Choice("PDF with &key images", Format.PDF, ".pdf", key_images=True),
    Choice("&PDF", Format.PDF, ".pdf"),
    Choice("&Text", Format.TEXT, ".txt"),
    Choice("DICOM &SR", Format.SR, "-sr.dcm"),
    Choice("&DICOM PDF", Format.DICOM_PDF, "-pdf.dcm"),
    Choice("&HL7 message", Format.HL7, ".hl7"),
    Choice("&FHIR resource", Format.FHIR, ".json"),
)
UNSIGNED = (
    Choice("&Unsigned draft as text", Format.TEXT, "-unsigned.txt"),
    Choice("U&nsigned draft as PDF", Format.PDF, "-unsigned.pdf"),
)


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    ExportMenu(window, workstation, menu)


class ExportMenu(QObject):
    """Each action keeps to the study that was open when it was chosen."""

    def __init__(self, window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._workstation = window, workstation
        self._folder = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        )
        self._jobs = Jobs(workstation.services.post)
        self._worker = ThreadPoolExecutor(1, "export")
        workstation.closing.connect(self._finish)

        # These two are never disabled: a key that did nothing would leave the last patient's
        # report on the clipboard, to be pasted as this one's.
        menu.addAction("&Copy report", QKeySequence("Ctrl+Shift+C"), self._guarded(self._copy))
        menu.addAction("&Print report…", QKeySequence("Ctrl+P"), self._guarded(self._print))
        formats = menu.addMenu("&Export report")
        self._for_signed = [
            formats.addAction(f"{choice.label}…", self._guarded(partial(self._save, choice)))
            for choice in SIGNED
        ]
        self._for_signed.append(
            formats.addAction("Key &images as DICOM…", self._guarded(self._save_key_images))
        )
        formats.addSeparator()
        self._for_unsigned = [
            formats.addAction(f"{choice.label}…", self._guarded(partial(self._save_draft, choice)))
            for choice in UNSIGNED
        ]
        formats.aboutToShow.connect(self._guarded(self._enable))
        self._copied = ""

    def _enable(self) -> None:
        is_open = self._workstation.reading is not None
        signed = is_open and self._exporter().signed
        unsigned = is_open and self._unsigned() is not None
        for actions, enabled in ((self._for_signed, signed), (self._for_unsigned, unsigned)):
            for action in actions:
                action.setEnabled(enabled)

    def _copy(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if self._copied and clipboard.text() == self._copied:
            clipboard.clear()
        exporter = self._signed_exporter("copied")
        self._copied = exporter.clipboard_text()
        clipboard.setText(self._copied)
        self._say(f"Copied the report of {exporter.study.accession or 'this study'}.")

    def _print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from radassist.exchange.pdf.writer import print_report

        exporter = self._signed_exporter("printed")
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName("Radiology report")
        dialog = QPrintDialog(printer, self._window)
        # Qt would write a file that others can read, and the export makes the same pages.
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintToFile, False)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        accepted = dialog.exec()
        dialog.deleteLater()

        def send() -> None:
            print_report(exporter.document(), printer)
            exporter.audit("print")

        if accepted:
            self._start(send, "Sent the report to the printer.")

    def _save(self, choice: Choice) -> None:
        exporter = self._signed_exporter("exported in this format")
        if path := self._ask_for_file(exporter, choice):
            save = partial(exporter.save_signed, path, choice.format, key_images=choice.key_images)
            self._start(save, f"Saved {path}.")

    def _save_draft(self, choice: Choice) -> None:
        exporter, sheet = self._exporter(), self._unsigned()
        if sheet and (path := self._ask_for_file(exporter, choice)):
            save = partial(exporter.save_unsigned, path, choice.format, sheet)
            self._start(save, f"Saved {path}, headed as unsigned.")

    def _save_key_images(self) -> None:
        exporter = self._signed_exporter("exported in this format")
        title = "Folder for the key images"
        if name := QFileDialog.getExistingDirectory(self._window, title, str(self._folder)):
            self._folder = Path(name)
            self._start(partial(exporter.save_key_images, Path(name)), f"Saved to {name}.")

    def _ask_for_file(self, exporter: Exporter, choice: Choice) -> Path | None:
        stem = re.sub(r"[^\w-]+", "_", exporter.study.accession)[:LONGEST_STEM] or "report"
        suggested = self._folder / f"{stem}{choice.ending}"
        kind = f"{choice.label.replace('&', '')} (*{suggested.suffix})"
        name, _ = QFileDialog.getSaveFileName(self._window, "Export report", str(suggested), kind)
        if not name:
            return None
        self._folder = Path(name).parent
        return Path(name)

    def _exporter(self) -> Exporter:
        reading = self._workstation.reading
        if reading is None:
            raise RadAssistError("No study is open.")
        return Exporter(self._workstation.records, reading.study, self._workstation.reader)

    def _signed_exporter(self, verb: str) -> Exporter:
        exporter = self._exporter()
        if not exporter.signed:
            raise RadAssistError(f"Only a signed report can be {verb}. This one is not signed.")
        return exporter

    def _unsigned(self) -> Sheet | None:
        """A report comes from the screen, since a full disk may have kept it from being saved."""
        reading = self._workstation.reading
        if reading and not reading.signed:
            return self._exporter().unsigned_report(reading.report)
        self._workstation.save()
        return self._exporter().unsigned()

    def _start(self, work: Callable[[], object], done: str) -> None:
        problems = self._workstation.problems_found
        self._say("Exporting…")

        def failed(problem: str) -> None:
            self._say("")
            problems.emit([problem])

        self._jobs.start(self._worker, work, lambda _: self._say(done), failed)

    def _finish(self) -> None:
        """An export that was asked for is completed before the records close."""
        self._worker.shutdown()
        self._jobs.cancel()

    def _say(self, message: str) -> None:
        self._window.statusBar().showMessage(message, MESSAGE_MS)

    def _guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        def run() -> None:
            with self._workstation.reporting_problems():
                action()

        return run
