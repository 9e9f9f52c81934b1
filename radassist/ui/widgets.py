"""Small parts that every pane uses."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

MOST_NOTICE_LINES = 5


class Label(QLabel):
    """Plain text always: a QLabel would render a name or a sentence that looks like HTML."""

    def __init__(self, text: str = "", *, style: str = "", wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setWordWrap(wrap)
        # Long text is cut off; it must not widen the window.
        self.setMinimumWidth(1)


class Line(Label):
    """Ends in an ellipsis where it does not fit."""

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Bar(QFrame):
    """A row of widgets. The one given as `stretch` takes the spare width."""

    def __init__(self, style: str) -> None:
        super().__init__()
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 7, 12, 7)
        self._row.setSpacing(10)

    def fill(self, *widgets: QWidget, stretch: QWidget) -> None:
        for widget in widgets:
            self._row.addWidget(widget, int(widget is stretch))


class Notice(Bar):
    """A message that takes no room while it has nothing to say, and never blocks."""

    def __init__(self, *, dismissible: bool = False) -> None:
        super().__init__("notice")
        self.label = Label(wrap=True)
        self.fill(self.label, stretch=self.label)
        if dismissible:
            dismiss = QPushButton("&Dismiss")
            dismiss.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            dismiss.clicked.connect(self.hide)
            self._row.addWidget(dismiss)
        self.hide()

    def say(self, lines: Sequence[str]) -> None:
        more = len(lines) - MOST_NOTICE_LINES
        shown = [*lines[:MOST_NOTICE_LINES], f"and {more} more"] if more > 1 else lines
        self.label.setText("\n".join(shown))
        self.setVisible(bool(lines))


class TransientDialog(QDialog):
    """Deleted when it is closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def percentage(share: float) -> str:
    """Rounding never makes the model look certain."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


def stack(parent: QWidget, *widgets: QWidget, stretch: QWidget) -> None:
    """Lay widgets out from top to bottom, edge to edge."""
    column = QVBoxLayout(parent)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        column.addWidget(widget, int(widget is stretch))


def splitter(name: str, *panes: QWidget, stretch: QWidget | None = None) -> QSplitter:
    """Its sizes are remembered under its name."""
    made = QSplitter(handleWidth=1, childrenCollapsible=False)
    made.setObjectName(name)
    for index, pane in enumerate(panes):
        made.addWidget(pane)
        made.setStretchFactor(index, int(pane is stretch))
    return made


def plain_box(parent: QWidget | None, text: str) -> QMessageBox:
    """A message box that shows its text as it is, and goes when it is closed."""
    box = QMessageBox(parent)
    box.setWindowTitle("RadAssist")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.finished.connect(box.deleteLater)
    return box
