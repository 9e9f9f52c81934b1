"""Qt lays out text only inside an application. A command has none, and may have no display."""

import sys

from PySide6.QtCore import QLoggingCategory
from PySide6.QtWidgets import QApplication


def ensure_application() -> None:
    """A program that has no window calls this on its main thread before a worker writes a PDF."""
    if QApplication.instance() is None:
        # Qt warns of each font that it passes over on its way to one for a script.
        QLoggingCategory.setFilterRules("qt.text.font.db=false")
        # Elsewhere the native platform needs no display, and only it knows the system's fonts.
        QApplication(["RadAssist", *(["-platform", "offscreen"] * (sys.platform == "linux"))])
