"""What was signed about the prior study."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from radassist.drafting.gate import RADIOGRAPH_MODALITIES
from radassist.imaging.study import Study
from radassist.records.entries import History
from radassist.reporting.report import Heading
from radassist.ui.patient import SEPARATOR, day
from radassist.ui.widgets import Bar, Line, stack
from radassist.workflow.priors import Comparison


class PriorPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.signature = Line(style="prior"), Line(style="muted")
        self.cite = QPushButton("Cite  F7")
        self.cite.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.report = QPlainTextEdit(readOnly=True)
        self.report.setObjectName("priorReport")
        self.report.setAccessibleName("Prior report")
        self.report.setMinimumHeight(40)
        self._bar = Bar("priorBar")
        self._bar.fill(self.title, self.signature, self.cite, stretch=self.signature)
        stack(self, self._bar, self.report, stretch=self.report)
        self.hide()

    def show_comparison(self, comparison: Comparison | None) -> None:
        prior = comparison.prior if comparison else None
        history = prior.history if prior else None
        text = _text(history) if history and not history.retraction else ""
        if text != self.report.toPlainText():
            self.report.setPlainText(text)
        self.report.setVisible(bool(text))
        self.setMaximumHeight(
            self.screen().size().height() if text else self._bar.sizeHint().height()
        )
        self.setVisible(prior is not None)
        if comparison and prior:
            study, count = prior.study, len(comparison.earlier)
            number = f" {comparison.earlier.index(study) + 1} of {count}" if count > 1 else ""
            self.title.setText(f"Prior{number}: {day(study.study_date)}")
            self.signature.setText(
                SEPARATOR.join(filter(None, (_state(history), study.description)))
            )


def citation(study: Study) -> str:
    plain = all(image.modality.upper() in RADIOGRAPH_MODALITIES for image in study.images)
    return f"{'Radiograph' if plain else 'Study'} of {day(study.study_date)}."


def _state(history: History | None) -> str:
    if history is None:
        return "No signed report"
    if history.retraction:
        return f"Its report was retracted: {' '.join(history.retraction.text.split())}"
    return f"Signed by {history.report.reader}" if history.report.reader else "Signed"


def _text(history: History) -> str:
    """What matters most comes first, since little shows without scrolling. Addenda overrule."""
    order = (Heading.IMPRESSION, Heading.FINDINGS, *list(Heading)[:3])
    sections = [(heading.upper(), history.report.report.section(heading)) for heading in order]
    addenda = [(f"ADDENDUM, {_day(a.signed_at)}, {a.reader}", a.text) for a in history.addenda]
    parts = (*addenda[::-1], *sections)
    return "\n".join(f"{name}: {_run_on(text)}" for name, text in parts if text)


def _run_on(text: str) -> str:
    """Only after a full stop: a line without one could join the next and change its sense."""
    return text.replace(".\n", ". ")


def _day(moment: datetime) -> str:
    return day(moment.astimezone().date())
