"""The menu bar."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMenuBar

from radassist import __version__
from radassist.ui.shortcuts import ShortcutSheet
from radassist.ui.widgets import plain_box

if TYPE_CHECKING:
    from radassist.ui.main_window import MainWindow

COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class MenuBar(QMenuBar):
    def event(self, event: QEvent) -> bool:
        """Qt takes a pane's keys to be the bar's too: R on a menu would rotate the image."""
        plain = isinstance(event, QKeyEvent) and not event.modifiers() & COMMAND_MODIFIERS
        if plain and event.type() is QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._workstation = window, window.workstation
        self._complete = False
        bar = MenuBar()
        window.setMenuBar(bar)
        self.file, worklist, self.view, self.report, self.pacs, self.learning, help_ = (
            bar.addMenu(title)
            for title in ("&File", "&Worklist", "&View", "&Report", "&PACS", "&Learning", "&Help")
        )
        self._add(self.file, "&Open files…", "Ctrl+O", self._open_files)
        self._add(self.file, "Open &folder…", "Ctrl+Shift+O", self._open_folder)
        self.file.addSeparator()

        self._add(worklist, "Next to &read", "Ctrl+J", window.read_next)
        self._add(worklist, "Study &below", "Alt+Down", lambda: self._workstation.step(1))
        self._add(worklist, "Study &above", "Alt+Up", lambda: self._workstation.step(-1))
        worklist.addSeparator()
        self._add(worklist, "&Search the worklist", "Ctrl+F", self._search)
        self._add(worklist, "&Go to the worklist", "Ctrl+L", self._go_to_worklist)
        self.show_worklist = self._add(worklist, "S&how the worklist", "Ctrl+B")
        self.show_worklist.setCheckable(True)
        self.show_worklist.setChecked(True)
        self.show_worklist.toggled.connect(window.studies.setVisible)
        self._add(worklist, "&Full screen", "F11", window.toggle_full_screen)
        self.worklist = worklist

        self.view.addActions(window.viewer.actions())
        self.report.addActions(window.report.actions())
        self._add(help_, "&Shortcuts", "F1", self._show_shortcuts)
        self._add(help_, "&About RadAssist", "", self._show_about)

        self._closing = [
            self.file.addSeparator(),
            self._add(self.file, "Se&ttings…", "Ctrl+,", self._show_settings),
            self._add(self.file, "&Quit", "Ctrl+Q", window.close),
        ]
        for menu in (self.file, worklist, self.pacs, self.learning):
            menu.aboutToShow.connect(self.complete)

    def complete(self) -> None:
        """Add the parts that can wait until the first study is on the screen."""
        if self._complete:
            return
        self._complete = True
        from radassist.ui.corrections import menu as corrections
        from radassist.ui.export import menu as export
        from radassist.ui.pacs import menu as pacs
        from radassist.ui.report import menu as report
        from radassist.ui.tuning import menu as tuning

        for install, menu in (
            (export.install, self.file),
            (report.install, self.worklist),
            (pacs.install, self.pacs),
            (tuning.install, self.learning),
            (corrections.install, self.learning),
        ):
            menu.addSeparator()
            with self._workstation.reporting_problems():
                install(self._window, self._workstation, menu)
        # Adding an action again moves it to the end.
        self.file.addActions(self._closing)

    def follow_reading(self) -> None:
        for menu in (self.view, self.report):
            menu.menuAction().setEnabled(self._workstation.reading is not None)

    def _add(
        self, menu: QMenu, text: str, key: str, do: Callable[[], object] | None = None
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(key))

        def triggered() -> None:
            with self._workstation.reporting_problems():
                if do:
                    do()

        action.triggered.connect(triggered)
        return action

    def _open_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._window, "Open images or ZIPs")[0]:
            self._workstation.open_paths([Path(name) for name in names])

    def _open_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open folder"):
            self._workstation.open_paths([Path(name)])

    def _search(self) -> None:
        self.show_worklist.setChecked(True)
        self._window.studies.begin_search()

    def _go_to_worklist(self) -> None:
        self.show_worklist.setChecked(True)
        self._window.studies.table.setFocus()

    def _show_settings(self) -> None:
        from radassist.ui.settings.dialog import SettingsDialog

        SettingsDialog(self._workstation.services, self._window).open()

    def _show_shortcuts(self) -> None:
        self.complete()
        ShortcutSheet(self._window).open()

    def _show_about(self) -> None:
        box = plain_box(
            self._window,
            f"RadAssist {__version__}\nA research tool, not a medical device.\n\n"
            f"Model: {self._workstation.services.model_version or 'not loaded yet'}\n"
            f"Device: {self._workstation.services.placement or 'not chosen yet'}\n"
            f"Records and diagnostic log: {self._workstation.records.folder}",
        )
        box.open()
