"""The shortcut sheet. It is read from the menus, so it cannot disagree with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QScrollArea,
    QWidget,
)

from radassist.ui.widgets import Label, TransientDialog, stack

COLUMNS = 3
FOCUSED = {"View": "On the images (F6)", "Report": "In the findings (Ctrl+G)"}
"""By menu, where the focus must be for its plain keys."""
MOUSE = {
    "Left drag": "Window",
    "Middle drag or Shift+drag": "Pan",
    "Wheel or Right drag": "Zoom",
    "Click": "Find the sentences about a region",
    "Double click": "Enlarge the image",
}


@dataclass(frozen=True)
class Shortcut:
    menu: str
    does: str
    keys: tuple[str, ...]
    everywhere: bool
    """Or only while its own pane has the focus."""


def shortcuts_of(window: QMainWindow) -> list[Shortcut]:
    return [
        shortcut
        for title in window.menuBar().actions()
        for shortcut in _within(title.menu(), _plain(title.text()))
    ]


def shortcut_groups(window: QMainWindow) -> dict[str, list[Shortcut]]:
    groups: dict[str, list[Shortcut]] = {}
    for shortcut in shortcuts_of(window):
        title = shortcut.menu if shortcut.everywhere else FOCUSED[shortcut.menu]
        groups.setdefault(title, []).append(shortcut)
    groups["Mouse"] = [
        Shortcut("View", does, tuple(how.split(" or ")), everywhere=False)
        for how, does in MOUSE.items()
    ]
    return groups


def _within(menu: object, title: str) -> Iterator[Shortcut]:
    for action in menu.actions() if isinstance(menu, QMenu) else ():
        yield from _within(action.menu(), title)
        # A key that is held, and so is no QShortcut, is named after a tab.
        does, _, named = _plain(action.text()).partition("\t")
        native = QKeySequence.SequenceFormat.NativeText
        names = (key.toString(native).replace("Return", "Enter") for key in action.shortcuts())
        keys = tuple(dict.fromkeys(names)) or (named,)
        if any(keys):
            everywhere = action.shortcutContext() is Qt.ShortcutContext.WindowShortcut
            yield Shortcut(title, does, keys, everywhere)


def _plain(text: str) -> str:
    return re.sub("&(.)", r"\1", text).replace("…", "")


class ShortcutSheet(TransientDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, "RadAssist shortcuts")
        page = QWidget()
        row = QHBoxLayout(page)
        row.setSpacing(36)
        row.setContentsMargins(22, 6, 22, 18)
        columns = [QFormLayout(horizontalSpacing=16, verticalSpacing=2) for _ in range(COLUMNS)]
        # Longest first, so that the columns come out even.
        for title, shortcuts in sorted(shortcut_groups(window).items(), key=lambda g: -len(g[1])):
            column = min(columns, key=QFormLayout.rowCount)
            column.addRow(Label(title, style="group"))
            for shortcut in shortcuts:
                column.addRow(Label(" or ".join(shortcut.keys), style="keys"), Label(shortcut.does))
        for column in columns:
            row.addLayout(column)
        page.setFixedSize(page.sizeHint())
        scroll = QScrollArea()
        scroll.setWidget(page)
        stack(self, scroll, stretch=scroll)
        self.resize(page.size().boundedTo(window.size()))
