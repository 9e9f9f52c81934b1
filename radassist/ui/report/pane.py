"""The right-hand pane: the report, its questions, the model's findings and signing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSplitter, QWidget

from radassist.drafting.draft import Status
from radassist.ui.report.editor import ReportEditor
from radassist.ui.report.findings import FindingsPanel
from radassist.ui.report.marks import MARKS
from radassist.ui.report.questions import QuestionBar
from radassist.ui.report.signing import SigningBar
from radassist.ui.widgets import Label, Notice, stack
from radassist.workflow.reading import Reading


class ReportPane(QWidget):
    def __init__(self, reader: str) -> None:
        super().__init__()
        self.notice = Notice()
        self.editor = ReportEditor()
        self.questions = QuestionBar(self.editor)
        self.findings = FindingsPanel()
        self.signing = SigningBar(reader)

        key = Label("     ".join(f"{m.sign} {m.meaning}" for m in MARKS.values()), style="footnote")
        key.setContentsMargins(12, 5, 12, 5)
        writing = QWidget()
        stack(writing, self.editor, self.questions, key, stretch=self.editor)
        halves = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        halves.addWidget(writing)
        halves.addWidget(self.findings)
        halves.setSizes([640, 360])
        stack(self, self.notice, halves, self.signing, stretch=halves)

        sign = self.addAction("&Sign", self.signing.button.click)
        sign.setShortcuts([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        sign.setAutoRepeat(False)

    def show_reading(self, reading: Reading) -> None:
        for part in (self.editor, self.questions, self.findings, self.signing):
            part.show_reading(reading)
        reading.state_changed.connect(lambda: self.notice.say(_notices(reading)))
        self.notice.say(_notices(reading))


def _notices(reading: Reading) -> list[str]:
    notices = [reading.problem] if reading.problem else []
    if draft := reading.draft:
        if draft.status is not Status.DRAFTED:
            notices.append(f"No draft. {draft.reason}")
        elif len(draft.views) < len(reading.study.images):
            notices.append("An image arrived after the draft was made. The model has not seen it.")
        notices += [*draft.notices, *(p for p in draft.problems if p not in (draft.reason or ""))]
    return notices
