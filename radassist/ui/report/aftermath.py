"""What follows a signed report: its calls and addenda, or its retraction."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QVBoxLayout

from radassist.records.entries import History, Statement
from radassist.ui.report.document import text_of
from radassist.ui.report.follower import Follower
from radassist.ui.report.signing import moment
from radassist.workflow.reading import Reading

ADDENDUM_HEIGHT = 84
MOST_RECORD_LINES = 8


class Aftermath(QFrame, Follower):
    def __init__(self) -> None:
        super().__init__()
        self.record = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.record.setObjectName("record")
        self.record.setAccessibleName("Calls, addenda and retraction")
        self.addendum = QPlainTextEdit(tabChangesFocus=True, placeholderText="Addendum")
        self.addendum.setAccessibleName("Addendum")
        self.addendum.textChanged.connect(self._take_text)
        self._writing = False
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 6)
        column.addWidget(self.record)
        column.addWidget(self.addendum)
        self.addendum.setFixedHeight(ADDENDUM_HEIGHT)
        self.hide()

    def open_addendum(self) -> None:
        if self.reading and self.reading.signed:
            self._writing = True
            self.reading.state_changed.emit()
            self.addendum.setFocus()

    def begin(self, reading: Reading) -> None:
        self._close_addendum()
        reading.recorded.connect(self._close_addendum)
        reading.recorded.connect(lambda: self.refresh(reading))

    def refresh(self, reading: Reading) -> None:
        history, text = reading.signatures.history, reading.signatures.addendum
        late = map(_late_call, reading.signatures.late_calls)
        record = "\n\n".join([*late, *_entries(history)]) if history else ""
        if record != text_of(self.record.document()):
            self.record.setPlainText(record)
            # With one to spare for a line that wraps.
            lines = min(record.count("\n") + 2, MOST_RECORD_LINES)
            self.record.setFixedHeight(lines * self.record.fontMetrics().lineSpacing() + 14)
        if text != text_of(self.addendum.document()):
            with QSignalBlocker(self.addendum):
                self.addendum.setPlainText(text)
                self.addendum.moveCursor(QTextCursor.MoveOperation.End)
        self._writing |= bool(text)
        self.record.setVisible(bool(record))
        self.addendum.setVisible(self._writing)
        self.setVisible(bool(record) or self._writing)

    def _close_addendum(self) -> None:
        """With its undo history. `refresh` opens it again if there are unsigned words."""
        self._writing = False
        with QSignalBlocker(self.addendum):
            self.addendum.setPlainText("")

    def _take_text(self) -> None:
        if self.reading:
            self.reading.edit_addendum(text_of(self.addendum.document()))


def _late_call(entry: Statement) -> str:
    title = f"CALL about a retracted report, by {entry.reader} on {moment(entry.signed_at)}"
    return "\n".join([title, *(call.sentence for call in entry.calls)])


def _entries(history: History) -> Iterator[str]:
    if retraction := history.retraction:
        when = moment(retraction.signed_at)
        yield f"RETRACTED by {retraction.reader} on {when}: {retraction.text}"
        when = moment(history.report.signed_at)
        yield f"As signed by {history.report.reader} on {when}:\n{history.report.report.text}"
    if history.report.calls:
        yield "\n".join(call.sentence for call in history.report.calls)
    for addendum in history.addenda:
        title = f"ADDENDUM by {addendum.reader} on {moment(addendum.signed_at)}"
        yield "\n".join([title, addendum.text, *(call.sentence for call in addendum.calls)])
