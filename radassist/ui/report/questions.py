"""Answering the model's questions."""

from PySide6.QtWidgets import QPushButton

from radassist.reporting.passages import Passage
from radassist.ui.report.editor import ReportEditor
from radassist.ui.report.follower import Follower
from radassist.ui.widgets import Bar, Label
from radassist.workflow.reading import Reading

YES_KEY, NO_KEY = "Alt+Y", "Alt+N"


class QuestionBar(Bar, Follower):
    """Asks the question under the cursor, or else the first. Neither answer is the default."""

    def __init__(self, editor: ReportEditor) -> None:
        super().__init__("question")
        self._editor = editor
        self._question: Passage | None = None
        self.label = Label(wrap=True)
        self.yes, self.no = QPushButton(f"Yes  {YES_KEY}"), QPushButton(f"No  {NO_KEY}")
        self.yes.clicked.connect(lambda: self.answer(present=True))
        self.no.clicked.connect(lambda: self.answer(present=False))
        self.fill(self.label, self.yes, self.no, stretch=self.label)
        editor.cursorPositionChanged.connect(self._follow_cursor)
        self.hide()

    def refresh(self, reading: Reading) -> None:
        questions = [] if reading.signed else reading.writing.questions
        here = reading.manuscript.passage_at(self._editor.index())
        asked = here.untouched.slot.tags if here and here.untouched else None
        # The impression's echo of a question stands for that question.
        under_cursor = (q for q in questions if q.untouched and q.untouched.slot.tags == asked)
        self._question = next(under_cursor, next(iter(questions), None))
        if self._question:
            count = f"  ({questions.index(self._question) + 1} of {len(questions)})"
            self.label.setText(self._question.text + count * (len(questions) > 1))
        self.setVisible(self._question is not None)

    def answer(self, *, present: bool) -> None:
        if self.reading and (question := self._question):
            self._editor.setFocus()
            self.reading.writing.answer(question, present=present)

    def _follow_cursor(self) -> None:
        if self.reading:
            self.refresh(self.reading)
