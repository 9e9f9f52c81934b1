"""Writes docs/shortcuts.md from the window's menus. Run it with `python docs/shortcuts.py`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from radassist.records.store import Records
from radassist.ui.app import open_window
from radassist.ui.main_window import MainWindow
from radassist.ui.shortcuts import shortcut_groups

PAGE = Path(__file__).with_suffix(".md")
HEAD = """\
# Shortcuts

F1 shows these in the app. On macOS, Ctrl is Command and Alt is Option.
`python docs/shortcuts.py` writes this page from the menus, and a test keeps the two in step.
"""


def page(window: MainWindow) -> str:
    lines = [HEAD]
    for title, shortcuts in shortcut_groups(window).items():
        lines += [f"## {title}", "", "| Keys | Does |", "|---|---|"]
        for shortcut in shortcuts:
            keys = " or ".join(f"`{key}`" for key in shortcut.keys)
            lines.append(f"| {keys} | {shortcut.does} |")
        lines.append("")
    return "\n".join(lines)


def main() -> None:
    QApplication(["", "-platform", "offscreen"])
    with TemporaryDirectory() as folder:
        os.environ["RADASSIST_HOME"] = folder
        window = open_window(Records(), [])
        window.menus.complete()
        PAGE.write_text(page(window), encoding="utf-8")
        window.close()


if __name__ == "__main__":
    main()
