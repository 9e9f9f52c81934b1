"""The window: studies, images and report side by side."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMessageBox, QSplitter, QWidget

from radassist.errors import RadAssistError
from radassist.ui.patient import PatientBanner
from radassist.ui.report.pane import ReportPane
from radassist.ui.viewer.pane import ViewerPane
from radassist.ui.widgets import Label, Notice, stack
from radassist.ui.worklist.pane import WorklistPane
from radassist.workflow.reading import Reading
from radassist.workflow.workstation import Workstation

SAVE_DELAY_MS = 400


class MainWindow(QMainWindow):
    def __init__(self, workstation: Workstation) -> None:
        super().__init__()
        self.workstation = workstation
        self.banner = PatientBanner()
        self.problems = Notice(dismissible=True)
        self.not_saved = Notice()
        self.studies = WorklistPane(workstation)
        self.viewer = ViewerPane()
        self.report = ReportPane(workstation.reader)
        self.setWindowTitle("RadAssist")
        self._lay_out()
        self._add_menus()
        self.report.editor.setFocus()

        self._autosave = QTimer(self, singleShot=True, interval=SAVE_DELAY_MS)
        self._autosave.timeout.connect(self._save)
        workstation.reading_changed.connect(self._show_reading)
        workstation.problems_found.connect(self.problems.say)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._save() or self._agrees_to_lose_edits():
            self._autosave.stop()
            self.workstation.close()
        else:
            event.ignore()

    def _lay_out(self) -> None:
        sidebar = QWidget()
        stack(sidebar, Label("STUDIES", style="title"), self.studies, stretch=self.studies)
        panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        for pane in (sidebar, self.viewer, self.report):
            panes.addWidget(pane)
        panes.setStretchFactor(1, 1)
        panes.setSizes([190, 674, 500])
        centre = QWidget()
        stack(centre, self.banner, self.problems, self.not_saved, panes, stretch=panes)
        self.setCentralWidget(centre)
        self.resize(1366, 768)

    def _add_menus(self) -> None:
        menu = self.menuBar().addMenu("&File")
        menu.addAction("&Open images…", QKeySequence("Ctrl+O"), self._open_files)
        menu.addAction("Open &folder…", QKeySequence("Ctrl+Shift+O"), self._open_folder)
        menu.addSeparator()
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self.menuBar().addMenu("&View").addActions(self.viewer.actions())
        self.menuBar().addMenu("&Report").addActions(self.report.actions())

    def _open_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Open images")[0]:
            self.workstation.open_paths([Path(name) for name in names])

    def _open_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Open folder"):
            self.workstation.open_paths([Path(name)])

    def _show_reading(self, reading: Reading) -> None:
        self.banner.show_study(reading.study)
        self.viewer.show_reading(reading)
        self.report.show_reading(reading)
        reading.report_changed.connect(self._save_soon)

    def _save_soon(self) -> None:
        # Not restarted by each key, or steady typing would never be saved.
        if not self._autosave.isActive():
            self._autosave.start()

    def _save(self) -> bool:
        try:
            self.workstation.save()
        except RadAssistError as error:
            self.not_saved.say([f"{error} Your text is still here; saving will be tried again."])
            self._save_soon()
            return False
        self.not_saved.say([])
        return True

    def _agrees_to_lose_edits(self) -> bool:
        button = QMessageBox.StandardButton
        box = QMessageBox(self)
        box.setText("Your last edits could not be saved. Close and lose them?")
        box.setStandardButtons(button.Discard | button.Cancel)
        box.setDefaultButton(button.Cancel)
        return box.exec() == button.Discard
