"""How far the listing of a folder has come."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from radassist.ui.widgets import Label
from radassist.workflow.intake import Intake


class ListingProgress(QWidget):
    def __init__(self, intake: Intake) -> None:
        super().__init__()
        self._intake = intake
        self.label = Label(style="footnote")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(140, 6)
        self.cancel = QPushButton("Cancel")
        self.cancel.clicked.connect(intake.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.label, self.bar, self.cancel):
            row.addWidget(widget)
        intake.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        done, total = self._intake.progress
        self.label.setText(f"Listing {done:,} of {total:,} files" if total else "Listing files…")
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.setVisible(self._intake.pending > 0)
