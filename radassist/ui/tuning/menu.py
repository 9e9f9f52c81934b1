"""Tuning's entry in the Learning menu, and its button in the status bar."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton

from radassist.ui.tuning.dialog import TuningDialog
from radassist.workflow.tuning.tuner import Tuner
from radassist.workflow.workstation import Workstation

OFFER = "A newer model came with this release: tune again…"


class TuningStatus(QPushButton):
    """Tells of tuning without taking the focus from a report."""

    def __init__(self, tuner: Tuner) -> None:
        super().__init__(flat=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tuner, self._unseen = tuner, False
        tuner.changed.connect(self._show)

    def mark(self, *, unseen: bool) -> None:
        self._unseen = unseen
        self._show()

    def _show(self) -> None:
        tuner, text = self._tuner, ""
        if tuner.progress:
            text = "Tuning the model…"
        elif self._unseen:
            text = "Tuning has finished: see the result…" if tuner.outcome else "Tuning failed…"
        elif tuner.listing and tuner.listing.outdated:
            text = OFFER
        self.setText(text)
        self.setVisible(bool(text))


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    tuner = Tuner(workstation.services)
    status, dialog = TuningStatus(tuner), cache(lambda: TuningDialog(tuner, window))

    def present() -> None:
        status.mark(unseen=False)
        dialog().present()

    menu.addAction("&Tune the model…").triggered.connect(present)
    window.statusBar().addPermanentWidget(status)
    status.hide()
    status.clicked.connect(present)
    tuner.finished.connect(lambda: status.mark(unseen=not dialog().isVisible()))
    workstation.closing.connect(tuner.close)
    tuner.refresh()
