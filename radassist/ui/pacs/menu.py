"""The PACS menu, the notes about the open study, and the counts in the status bar."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton, QVBoxLayout

from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import load_network
from radassist.exchange.network.servers import Pacs
from radassist.imaging.study import Study
from radassist.ui.pacs.dialogs import REFRESH_MS, Dialog
from radassist.ui.pacs.held import HeldDialog
from radassist.ui.pacs.outbox import OutboxDialog
from radassist.ui.pacs.search import SearchDialog
from radassist.ui.pacs.settings import SettingsDialog
from radassist.ui.widgets import Notice
from radassist.workflow.pacs.link import Link
from radassist.workflow.workstation import Workstation


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    PacsMenu(window, Link(workstation), menu)


class PacsMenu(QObject):
    def __init__(self, window: QMainWindow, link: Link, menu: QMenu) -> None:
        super().__init__(window)
        self.link, self._window, self._workstation = link, window, link.workstation
        search = self._add(menu, "&Search the PACS…", lambda: self._show(SearchDialog))
        search.setShortcut(QKeySequence("Ctrl+Shift+F"))
        menu.addSeparator()
        self._add(menu, "Send &report", self._send_report)
        self._key_images = menu.addMenu("Send &key images to")
        self._key_images.aboutToShow.connect(self._list_archives)
        menu.addSeparator()
        self._add(menu, "&Outbox…", lambda: self._show(OutboxDialog))
        self._add(menu, "&Held for review…", lambda: self._show(HeldDialog))
        self._add(menu, "Se&ttings…", lambda: self._show(SettingsDialog))

        self.notes = Notice()
        centre = window.centralWidget()
        column = centre and centre.layout()
        assert isinstance(column, QVBoxLayout)
        column.insertWidget(0, self.notes)
        link.notes_changed.connect(self._show_notes)
        self._show_notes()

        self.unsent, self.held = self._counter(OutboxDialog), self._counter(HeldDialog)
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(self._count)
        timer.start()
        self._workstation.closing.connect(timer.stop)
        self._workstation.closing.connect(self._close_dialogs)
        self._count()

    def _add(self, menu: QMenu, text: str, do: Callable[[], object]) -> QAction:
        def triggered() -> None:
            with self._workstation.reporting_problems():
                do()

        return menu.addAction(text, triggered)

    def _counter(self, dialog: type[OutboxDialog | HeldDialog]) -> QPushButton:
        button = QPushButton(flat=True)
        button.clicked.connect(lambda: self._show(dialog))
        self._window.statusBar().addPermanentWidget(button)
        return button

    def _show(self, kind: type[SearchDialog | OutboxDialog | HeldDialog | SettingsDialog]) -> None:
        shown = (dialog for dialog in self._window.findChildren(kind) if dialog.alive())
        dialog = next(shown, None) or kind(self._window, self.link)
        dialog.show()
        dialog.activateWindow()

    def _close_dialogs(self) -> None:
        for dialog in self._window.findChildren(Dialog):
            dialog.close()

    def _show_notes(self) -> None:
        self.notes.say(list(self.link.notes.values()))

    def _count(self) -> None:
        with self._workstation.reporting_problems():
            unsent, troubled = self.link.outbox.count_unsent()
            held = self.link.check_held()
            trouble = f", {troubled} with a problem" if troubled else ""
            self.unsent.setText(f"Outbox: {unsent} not sent{trouble}")
            self.held.setText(f"Held for review: {held}")
            self.unsent.setVisible(bool(unsent))
            self.held.setVisible(bool(held))
            if unsent or held:
                self._window.statusBar().show()

    def _list_archives(self) -> None:
        self._key_images.clear()
        with self._workstation.reporting_problems():
            for server in load_network().archives:
                self._add_archive(server)
        if self._key_images.isEmpty():
            self._key_images.addAction("No PACS is set up").setEnabled(False)

    def _add_archive(self, server: Pacs) -> None:
        def send() -> None:
            self.link.send_key_images(self._open_study(), server)
            self._show(OutboxDialog)

        self._add(self._key_images, server.name.replace("&", "&&"), send)

    def _send_report(self) -> None:
        self.link.send_report(self._open_study())
        self._show(OutboxDialog)

    def _open_study(self) -> Study:
        if self._workstation.reading is None:
            raise RadAssistError("Open a signed study first.")
        return self._workstation.reading.study
