"""The report's five sections in one text editor, with one undo history."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QTextEdit

from radassist.reporting.editing import next_stop, resting_place, stops
from radassist.reporting.report import Report
from radassist.ui.report.document import from_qt, keep_gap, load, rewrite, select, text_of
from radassist.ui.report.follower import Follower
from radassist.ui.report.marks import Marker
from radassist.ui.report.suggestion import paint_suggestion
from radassist.workflow.reading import Reading

READABLE = (
    Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
)


class ReportEditor(QTextEdit, Follower):
    focused = Signal()

    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, readOnly=True)
        self.setAccessibleName("Report")
        self.suggestion = ""
        self._marker = Marker(self)
        self.textChanged.connect(self._take_text)
        self.cursorPositionChanged.connect(self._inspect)

    def index(self) -> int:
        """Of the cursor, in the report's text."""
        return from_qt(text_of(self.document()), self.textCursor().position())

    def go_to(self, start: int, end: int | None = None) -> None:
        text = text_of(self.document())
        self.setTextCursor(select(self.textCursor(), text, start, start if end is None else end))

    def begin(self, reading: Reading) -> None:
        reading.writing.moved.connect(self.go_to)
        reading.writing.field_opened.connect(self.setFocus)
        reading.inspector.changed.connect(lambda: None if self.hasFocus() else self._mark())
        reading.completion.offered.connect(self._offer)
        self._load(reading)

    def refresh(self, reading: Reading) -> None:
        if reading.report.text != text_of(self.document()):
            if reading.manuscript.begun:
                self._rewrite(reading)
            else:
                self._load(reading)
        if self.isReadOnly() != bool(reading.signed):
            self.setReadOnly(bool(reading.signed))
        if reading.signed:
            self.suggestion = ""
            self.setTextInteractionFlags(READABLE)
            self.document().clearUndoRedoStacks()
        self._mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not Tab, which would now and then take words that had appeared a moment before.
        if self.suggestion and event.matches(QKeySequence.StandardKey.MoveToNextChar):
            self.insertPlainText(self.suggestion)
            self._suggest("")
            return
        offered, typed = self.suggestion, event.text()
        super().keyPressEvent(event)
        if typed and typed.isprintable() and not self.isReadOnly():
            self.setTextCursor(keep_gap(self.textCursor()))
            self._suggest(offered.removeprefix(typed) if offered.startswith(typed) else "")

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.suggestion = ""
        if self.reading and event.preeditString():
            # A draft that arrives now must go around the composition, not replace the text.
            self.reading.manuscript.begun = True
        super().inputMethodEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab stays in an unsigned report."""
        if self.reading is None or self.isReadOnly():
            return super().focusNextPrevChild(forwards)
        report, cursor = self.reading.report, self.textCursor()
        start, end = (
            from_qt(report.text, n) for n in (cursor.selectionStart(), cursor.selectionEnd())
        )
        spans = stops(report, self.reading.passages)
        if stop := next_stop(spans, (start, end), backwards=not forwards):
            self.go_to(*stop)
            self._inspect()
        return True

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()
        self._mark()
        if event.reason() is not Qt.FocusReason.ActiveWindowFocusReason:
            self._inspect()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.suggestion = ""
        super().focusOutEvent(event)
        self._mark()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._inspect()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            self._marker.paint_margin(painter)
            if self.suggestion:
                paint_suggestion(self, painter, self.suggestion)

    def _load(self, reading: Reading) -> None:
        self.suggestion = ""
        with QSignalBlocker(self):
            load(self.document(), reading.report.text)
            self.go_to(resting_place(reading.report))
        reading.writing.cursor = self.index()

    def _rewrite(self, reading: Reading) -> None:
        cursor = self.textCursor()
        cursor.setKeepPositionOnInsert(True)
        selected, before = cursor.selectedText(), Report(text_of(self.document()))
        resting = not cursor.block().text() and self.index() == resting_place(before)
        with QSignalBlocker(self):
            rewrite(self.document(), reading.report.text)
            cursor.setKeepPositionOnInsert(False)
            # A selection that slid onto other words would have the next key delete them.
            if cursor.selectedText() != selected:
                cursor.clearSelection()
            self.setTextCursor(cursor)
            if resting:
                self.go_to(resting_place(reading.report))
        self.suggestion, reading.writing.cursor = "", self.index()
        if reading.inspector.current.tag is None:
            self._inspect()

    def _mark(self) -> None:
        if (reading := self.reading) and reading.report.text == text_of(self.document()):
            shown = reading.inspector.current.heatmap and not (
                reading.inspector.current.tag or self.hasFocus()
            )
            here = reading.manuscript.passage_at(self.index()) if shown else None
            self._marker.mark(reading.report, reading.passages, here)

    def _take_text(self) -> None:
        text = text_of(self.document())
        if self.reading and text != self.reading.report.text:
            self.reading.writing.edit(text)
            self._inspect()

    def _inspect(self) -> None:
        self.suggestion = ""
        self.viewport().update()
        if self.reading:
            self.reading.inspector.at_cursor(self.index())

    def _suggest(self, meanwhile: str) -> None:
        if self.reading:
            self.suggestion = meanwhile
            self.reading.completion.ask(self.index())

    def _offer(self, report: Report, position: int, words: str) -> None:
        asked_here = (report.text, position) == (text_of(self.document()), self.index())
        if asked_here and self.hasFocus() and not self.isReadOnly():
            self.suggestion = "" if self.textCursor().hasSelection() else words
            self.viewport().update()
