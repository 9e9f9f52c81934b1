"""The shortcut sheet. It is read from the menus, so it cannot disagree with them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QMainWindow,
    QMenu,
    QScrollArea,
    QWidget,
)

from radassist.ui.widgets import Label, stack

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


class ShortcutSheet(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("RadAssist shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lines: list[tuple[Label, ...]] = []
        for title, shortcuts in shortcut_groups(window).items():
            lines.append((Label(title.upper(), style="group"),))
            lines += [
                (Label("  or  ".join(s.keys), style="keys"), Label(s.does)) for s in shortcuts
            ]

        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(20, 8, 20, 20)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(5)
        rows, column, row = math.ceil(len(lines) / COLUMNS), 0, 0
        for line in lines:
            # A title never ends a column.
            if row + (len(line) == 1) >= rows and column < COLUMNS - 1:
                column, row = column + 1, 0
            for place, label in enumerate(line):
                grid.addWidget(label, row, 2 * column + place, 1, 3 - len(line))
            row += 1
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(page)
        stack(self, scroll, stretch=scroll)
        self.resize(page.sizeHint().grownBy(grid.contentsMargins()).boundedTo(window.size()))
