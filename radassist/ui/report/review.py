"""What is open before signing. It never blocks, and it shrinks as things are put right."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
)

from radassist.errors import RadAssistError
from radassist.reporting.checks import OpenItem, OpenItems
from radassist.ui.report.call_form import CallForm
from radassist.ui.report.follower import Follower
from radassist.ui.widgets import Label
from radassist.workflow.reading import Reading

ANYWAY_KEY = "Ctrl+Shift+Enter"
TALLEST_LIST = 132


class Review(QFrame, Follower):
    """Open items are passed only by their own button or key, never by signing a second time."""

    chosen = Signal(int, int)
    """The span of an item that the reader wants to put right."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.forms: dict[str, CallForm] = {}
        self._items: tuple[OpenItem, ...] = ()
        self.is_open = False
        self.problem = Label(wrap=True)
        self._title = Label("BEFORE YOU SIGN", style="heading")
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Open before signing")
        self.list.setObjectName("open")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._go_to)
        self.list.itemActivated.connect(self._go_to)
        self.confirm = QPushButton(f"Sign anyway  {ANYWAY_KEY}")
        self._calls = QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 7, 12, 7)
        column.setSpacing(4)
        column.addWidget(self._title)
        column.addWidget(self.list)
        column.addLayout(self._calls)
        column.addWidget(self.problem)
        column.addWidget(self.confirm, alignment=Qt.AlignmentFlag.AlignRight)
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(
            lambda: self.refresh(self.reading) if self.reading else None
        )
        self.hide()

    @property
    def lines(self) -> list[str]:
        return [item.text for item in self._items]

    def sign(self, *, anyway: bool = False) -> bool:
        """Only what is on the screen can be passed."""
        if (reading := self.reading) is None:
            return False
        try:
            forms = [form for form in self.forms.values() if not form.isHidden()]
            calls = [form.call() for form in forms if form.outcome or anyway or not self._items]
            reading.sign(despite=self._items if anyway else (), calls=calls)
        except OpenItems:
            self.is_open = True
            self.refresh(reading)
        except RadAssistError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.show()
        else:
            self._close()
            self.refresh(reading)
            return True
        self._focus_first_call()
        return False

    def begin(self, reading: Reading) -> None:
        self._close()
        reading.viewed.connect(self._after_painting.start)

    def refresh(self, reading: Reading) -> None:
        items = reading.open_items if self.is_open else ()
        results = reading.critical_results if self.is_open else ()
        self.is_open = bool(items or results)
        self._list(items)
        for result in results:
            if result not in self.forms:
                self.forms[result] = CallForm(result)
                self._calls.addWidget(self.forms[result])
        # A form is only hidden, so that a name in it outlasts the rewording of its sentence.
        for result, form in self.forms.items():
            form.setVisible(result in results)
        self.problem.hide()
        self.confirm.setVisible(bool(items))
        self._title.setVisible(self.is_open)
        self.setVisible(self.is_open)

    def _close(self) -> None:
        self.is_open = False
        for form in self.forms.values():
            form.hide()
            form.deleteLater()
        self.forms = {}

    def _list(self, items: tuple[OpenItem, ...]) -> None:
        self._items = items
        self.list.clear()
        self.list.addItems([f"•  {line}" for line in self.lines])
        self.list.setVisible(bool(items))
        metrics, width = (
            self.list.fontMetrics(),
            max((self.parentWidget() or self).width() - 50, 100),
        )
        rows = sum(metrics.horizontalAdvance(f"•  {line}") // width + 1 for line in self.lines)
        self.list.setFixedHeight(min(rows * metrics.lineSpacing() + 5 * len(items), TALLEST_LIST))

    def _focus_first_call(self) -> None:
        waiting = (f for f in self.forms.values() if not f.isHidden() and f.outcome is None)
        if form := next(waiting, None):
            form.setFocus()

    def _go_to(self, row: QListWidgetItem) -> None:
        if span := self._items[self.list.row(row)].span:
            self.chosen.emit(*span)
