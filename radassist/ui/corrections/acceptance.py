"""The page that shows whether the drafts are getting better."""

from contextlib import closing
from datetime import date, timedelta

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from radassist.records.corrections.acceptance import Acceptance, acceptance
from radassist.records.store import Records
from radassist.ui.corrections.plots import AcceptancePlot, MistakesPlot
from radassist.ui.widgets import Label, TransientDialog
from radassist.workflow.corrections.entry import duration
from radassist.workflow.corrections.progress import plural
from radassist.workflow.jobs import Jobs
from radassist.workflow.workstation import Workstation

SPANS = {"All time": None, "Last 12 months": 365, "Last 3 months": 91, "Last 30 days": 30}
FIGURES = ("Reports signed", "Sentences kept", "Signed unchanged", "Mean time")
MODELS_LISTED = 3
NOTHING = "No report that began as a draft has been signed in this time."
CAUTION = "A sentence that was kept is not always a sentence that was right."


class AcceptancePage(TransientDialog):
    def __init__(self, parent: QWidget, workstation: Workstation) -> None:
        super().__init__(parent, "Acceptance of drafts")
        self.resize(920, 660)
        self._services = workstation.services
        self._jobs = Jobs(self._services.post)
        self.span = QComboBox()
        self.span.setAccessibleName("Period")
        self.span.addItems(list(SPANS))
        self.figures = {name: Label(style="patient") for name in FIGURES}
        self.over_time, self.mistakes = AcceptancePlot(), MistakesPlot()
        self.note = Label("Counting…", style="footnote", wrap=True)
        self._lay_out()
        self.span.currentTextChanged.connect(self._count)
        self.finished.connect(lambda: self._jobs.cancel())
        self._count(self.span.currentText())

    def _count(self, span: str) -> None:
        days, folder = SPANS[span], self._services.records.folder

        def count() -> Acceptance:
            with closing(Records(folder)) as records:
                return acceptance(records, date.today() - timedelta(days - 1) if days else date.min)

        self._jobs.cancel()
        self._jobs = Jobs(self._services.post)
        self._jobs.start(self._services.file_workers, count, self._show, self.note.setText)

    def _show(self, found: Acceptance) -> None:
        total = found.total
        values = (
            f"{total.reports:,}",
            f"{total.kept_share:.0%}",
            f"{total.unchanged_share:.0%}",
            duration(total.mean_seconds),
        )
        for label, value in zip(self.figures.values(), values, strict=True):
            label.setText(value if total.reports else "–")
        models = [
            f"Model {version}: {tally.kept_share:.0%} of sentences kept"
            f" in {plural(tally.reports, 'report')}."
            for version, tally in found.models.items()
        ]
        self.note.setText("\n".join([*models[-MODELS_LISTED:], CAUTION]) if models else NOTHING)
        for plot in (self.over_time, self.mistakes):
            plot.plot(found)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        for name, value in self.figures.items():
            figure = QVBoxLayout()
            figure.addWidget(Label(name, style="muted"))
            figure.addWidget(value)
            top.addLayout(figure, 1)
        top.addWidget(self.span)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 16, 20, 14)
        column.setSpacing(12)
        column.addLayout(top)
        column.addWidget(self.over_time, 5)
        column.addWidget(self.mistakes, 4)
        column.addWidget(self.note)
