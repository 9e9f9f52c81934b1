"""Answering the model's questions."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton

from radassist.reporting.passages import Passage
from radassist.ui.report.editor import ReportEditor
from radassist.ui.widgets import Bar, Label
from radassist.workflow.reading import Reading


class QuestionBar(Bar):
    """Asks the question under the cursor, or else the first. Neither answer is the default."""

    def __init__(self, editor: ReportEditor) -> None:
        super().__init__("question")
        self._editor = editor
        self._reading: Reading | None = None
        self._question: Passage | None = None
        self.label = Label(wrap=True)
        self.yes = self._add_answer("Yes", "Alt+Y", present=True)
        self.no = self._add_answer("No", "Alt+N", present=False)
        self.fill(self.label, self.yes, self.no, stretch=self.label)
        editor.cursorPositionChanged.connect(self._ask)
        self.hide()

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        reading.report_changed.connect(self._ask)
        reading.state_changed.connect(self._ask)
        self._ask()

    def _add_answer(self, text: str, keys: str, *, present: bool) -> QPushButton:
        button = QPushButton(f"{text}  {keys}")
        button.clicked.connect(lambda: self._answer(present=present))
        # A held key must not answer the next question too.
        QShortcut(QKeySequence(keys), button, button.click).setAutoRepeat(False)
        return button

    def _ask(self) -> None:
        reading = self._reading
        if reading is None:
            return
        questions = [] if reading.signed else reading.questions
        here = reading.passage_at(self._editor.index())
        self._question = here if here in questions else next(iter(questions), None)
        self.label.setText(self._question.text if self._question else "")
        self.setEnabled(not reading.drafting)
        self.setVisible(self._question is not None)

    def _answer(self, *, present: bool) -> None:
        if self._reading and self._question:
            question = self._question
            self._editor.setFocus()
            self._reading.answer(question, present=present)
