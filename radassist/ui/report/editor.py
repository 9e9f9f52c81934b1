"""The report's five sections in one text editor, with one undo history."""

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from radassist.reporting.passages import Passage
from radassist.reporting.report import Heading
from radassist.ui.report.document import from_qt, rewrite, select, text_of, to_qt
from radassist.ui.report.marks import MARKS, HeadingHighlighter
from radassist.workflow.reading import Reading

MARGIN = 26
LINE_GAP = 3


class ReportEditor(QTextEdit):
    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, readOnly=True)
        self.setAccessibleName("Report")
        self._reading: Reading | None = None
        self._headings = HeadingHighlighter(self.document())
        self.textChanged.connect(self._take_text)
        self.cursorPositionChanged.connect(self._inspect)

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        reading.report_changed.connect(lambda: self._show_report(reading))
        reading.state_changed.connect(lambda: self._show_signature(reading))
        self._load(reading)
        self._show_signature(reading)

    def index(self) -> int:
        """Of the cursor, in the report's text."""
        return from_qt(text_of(self.document()), self.textCursor().position())

    def go_to(self, index: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(to_qt(text_of(self.document()), index))
        self.setTextCursor(cursor)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() is not Qt.FocusReason.ActiveWindowFocusReason:
            self._inspect()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._inspect()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        passages = self._reading.passages if self._reading else ()
        with QPainter(self.viewport()) as painter:
            taken = set()
            # Of the sentences that share a line, the margin shows the one that matters most.
            for role, mark in MARKS.items():
                for passage in (p for p in passages if p.role is role):
                    cursor = self._selection(passage)
                    cursor.setPosition(cursor.selectionStart())
                    line = self.cursorRect(cursor)
                    if line.top() not in taken:
                        taken.add(line.top())
                        painter.setPen(QColor(mark.colour))
                        margin = QRect(0, line.top(), MARGIN, line.height())
                        painter.drawText(margin, Qt.AlignmentFlag.AlignCenter, mark.sign)

    def _load(self, reading: Reading) -> None:
        """Start afresh, so that undo never brings back another study's text."""
        document = self.document()
        with QSignalBlocker(self):
            self.setPlainText(reading.report.text)
            frame = document.rootFrame().frameFormat()
            frame.setMargin(10)
            frame.setLeftMargin(MARGIN)
            document.rootFrame().setFrameFormat(frame)
            spacing = QTextBlockFormat()
            spacing.setLineHeight(LINE_GAP, spacing.LineHeightTypes.LineDistanceHeight.value)
            everything = QTextCursor(document)
            everything.select(QTextCursor.SelectionType.Document)
            everything.mergeBlockFormat(spacing)
            document.clearUndoRedoStacks()
            for body in reading.report.bodies():
                if body.heading is Heading.FINDINGS:
                    # Outside any sentence: the first look at the image is without a heatmap.
                    self.go_to(body.start if reading.passages else min(body.start + 1, body.end))
        self._mark(reading)

    def _show_report(self, reading: Reading) -> None:
        if reading.report.text != text_of(self.document()):
            if not reading.unsaved:
                self._load(reading)
                return
            cursor = self.textCursor()
            cursor.setKeepPositionOnInsert(True)
            with QSignalBlocker(self):
                rewrite(self.document(), reading.report.text)
                cursor.setKeepPositionOnInsert(False)
                self.setTextCursor(cursor)
            if reading.inspection.tag is None:
                self._inspect()
        self._mark(reading)

    def _show_signature(self, reading: Reading) -> None:
        flag = Qt.TextInteractionFlag
        readable = flag.TextSelectableByMouse | flag.TextSelectableByKeyboard
        self.setReadOnly(reading.signed is not None)
        if reading.signed:
            self.setTextInteractionFlags(readable)
            self.document().clearUndoRedoStacks()

    def _take_text(self) -> None:
        text = text_of(self.document())
        if self._reading and text != self._reading.report.text:
            self._reading.edit(text)
            self._inspect()

    def _inspect(self) -> None:
        if self._reading:
            self._reading.inspect_text(self.index())

    def _mark(self, reading: Reading) -> None:
        selections = []
        for passage in reading.passages:
            if mark := MARKS.get(passage.role):
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = self._selection(passage), mark.text_format()
                selections.append(selection)
        self.setExtraSelections(selections)
        self.viewport().update()

    def _selection(self, passage: Passage) -> QTextCursor:
        document = self.document()
        return select(QTextCursor(document), text_of(document), passage.start, passage.end)
