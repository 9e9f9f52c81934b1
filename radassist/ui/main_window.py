"""The window: worklist, images and report side by side."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QDeadlineTimer, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget, QWidget

from radassist.ui.autosave import Autosave
from radassist.ui.bounce import BounceGuard
from radassist.ui.device import DeviceLabel
from radassist.ui.dropping import DropTarget
from radassist.ui.layout import load_layout, save_layout
from radassist.ui.menus import Menus
from radassist.ui.patient import PatientBanner
from radassist.ui.report.pane import ReportPane
from radassist.ui.viewer.pane import ViewerPane
from radassist.ui.welcome import Welcome
from radassist.ui.widgets import Notice, plain_box, splitter, stack
from radassist.ui.worklist.pane import WorklistPane
from radassist.ui.worklist.progress import ListingProgress
from radassist.workflow.reading import Reading
from radassist.workflow.workstation import Workstation

TICK_MS = 1000
MESSAGE_MS = 6000
LAPTOP_WIDTH = 1366
WORKLIST_WIDTH = 216
REPORT_SHARE = 0.37
WIDEST_REPORT = 560


class MainWindow(QMainWindow):
    def __init__(self, workstation: Workstation) -> None:
        super().__init__()
        self.workstation = workstation
        self.banner = PatientBanner()
        self.problems = Notice(dismissible=True)
        self._problems_unread = QDeadlineTimer(0)
        self.not_saved = Notice()
        self.studies = WorklistPane(workstation)
        self.listing = ListingProgress(workstation.intake)
        self.device = DeviceLabel(workstation.services)
        self.welcome = Welcome()
        self.viewer = ViewerPane(workstation.services)
        self.report = ReportPane(workstation.services)
        self.menus = Menus(self)
        self.setWindowTitle("RadAssist")
        self._lay_out()
        self._restore_layout()
        self._show_nothing()

        DropTarget(self, workstation.open_paths)
        self._autosave = Autosave(workstation, self.not_saved)
        self._bounce = BounceGuard(self.report, self.report.signing.button)
        self.clock = QTimer(self, interval=TICK_MS)
        self.clock.timeout.connect(self._tick)
        self.clock.start()
        self.studies.chosen.connect(self.report.take_focus)
        workstation.reading_changed.connect(self._show_reading)
        workstation.reading_closed.connect(self._show_nothing)
        workstation.problems_found.connect(self._tell)

    def read_next(self) -> None:
        if not self.workstation.read_next():
            self.statusBar().showMessage("Nothing else in this list is left to read.", MESSAGE_MS)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workstation.closed:
            return
        if not self._autosave.save() and not self._agrees_to_lose_edits():
            event.ignore()
            return
        self.clock.stop()
        save_layout(
            self.workstation.records.folder,
            self,
            worklist_shown=self.menus.show_worklist.isChecked(),
            order=self.workstation.worklist.query.order,
        )
        # Workers may take a moment to finish what they hold.
        self.hide()
        self.workstation.close()

    def _lay_out(self) -> None:
        self._desk = splitter("desk", self.viewer, self.report, stretch=self.viewer)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._desk)
        right = QWidget()
        stack(right, self.banner, self._pages, stretch=self._pages)
        self._panes = splitter("panes", self.studies, right, stretch=right)
        centre = QWidget()
        stack(centre, self.problems, self.not_saved, self._panes, stretch=self._panes)
        self.setCentralWidget(centre)
        status = self.statusBar()
        status.setSizeGripEnabled(False)
        status.setContentsMargins(6, 0, 10, 0)
        status.addPermanentWidget(self.listing)
        status.addPermanentWidget(self.studies.count)
        status.addPermanentWidget(self.device)
        self.listing.hide()

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize())
        rest = max(self.width(), LAPTOP_WIDTH) - WORKLIST_WIDTH
        report = min(round(rest * REPORT_SHARE), WIDEST_REPORT)
        self._panes.setSizes([WORKLIST_WIDTH, rest])
        self._desk.setSizes([rest - report, report])
        layout = load_layout(self.workstation.records.folder)
        layout.apply(self)
        self.menus.show_worklist.setChecked(layout.worklist_shown)
        self.studies.set_order(layout.order)

    def _tick(self) -> None:
        self.workstation.refresh()
        self.device.refresh()
        self.menus.complete()

    def _tell(self, problems: Sequence[str]) -> None:
        self.problems.say(problems)
        self._problems_unread.setRemainingTime(MESSAGE_MS)

    def _show_nothing(self) -> None:
        self.banner.hide()
        self._pages.setCurrentWidget(self.welcome)
        self.viewer.show_nothing()
        self.report.show_nothing()
        self.menus.follow_reading()
        self.studies.search.setFocus()

    def _show_reading(self, reading: Reading) -> None:
        self.banner.show_study(reading.study)
        self.banner.show()
        self.viewer.show_reading(reading)
        self.report.show_reading(reading)
        self.menus.follow_reading()
        # A message must not seem to be about this patient, nor go before it could be read.
        if self._pages.currentWidget() is self.welcome or self._problems_unread.hasExpired():
            self.problems.say([])
        self._pages.setCurrentWidget(self._desk)
        # Dictation goes where the focus is.
        if not self.studies.table.hasFocus():
            self._focus_report()
        # Later, so that all who follow the signature still find this study open.
        move_on = partial(self._move_on, reading)
        reading.sign_finished.connect(lambda: QTimer.singleShot(0, self, move_on))

    def _move_on(self, signed: Reading) -> None:
        workstation = self.workstation
        wanted = workstation.services.settings.next_after_signing
        if wanted and workstation.reading is signed and not workstation.closed:
            self.statusBar().showMessage(f"Signed: {self.banner.name.text()}", MESSAGE_MS)
            with workstation.reporting_problems():
                self.read_next()
            if workstation.reading is not signed:
                self._bounce.begin()
                self._focus_report()

    def _focus_report(self) -> None:
        """A reader who works with the viewer's keys keeps them."""
        focus = self.focusWidget()
        if not (focus and self.viewer.isAncestorOf(focus)):
            self.report.take_focus()

    def _agrees_to_lose_edits(self) -> bool:
        button = QMessageBox.StandardButton
        box = plain_box(
            self,
            "Your last edits could not be saved. Cancel to free some space or to copy the text.",
        )
        box.setStandardButtons(button.Discard | button.Cancel)
        box.setDefaultButton(button.Cancel)
        return box.exec() == button.Discard
