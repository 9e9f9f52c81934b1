"""Saying why the app could not start. Started from a desktop menu, it has no terminal for that."""

import signal

from PySide6.QtWidgets import QApplication, QMessageBox

from radassist.ui.widgets import plain_box

UNSEEN_PLATFORMS = ("offscreen", "minimal")
"""No one could close a dialog there."""


def show_failure(reason: str) -> None:
    """Returns when the dialog is closed."""
    application = QApplication.instance() or QApplication(["RadAssist"])
    if application.property("platformName") in UNSEEN_PLATFORMS:
        return
    box = plain_box(None, f"RadAssist could not start.\n\n{reason}")
    box.setIcon(QMessageBox.Icon.Critical)
    # Python's own handler would wait for the dialog to close.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    box.exec()
    signal.signal(signal.SIGINT, usual)
