"""The left-hand pane: search, order and the studies."""

from PySide6.QtCore import QEvent, QItemSelection, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from radassist.records.worklist import Order, Query
from radassist.ui.widgets import Label, stack
from radassist.ui.worklist.rows import LINES, PADDING, RowModel, RowPainter
from radassist.workflow.workstation import Workstation

ORDERS = {
    Order.PRIORITY: "By priority, then waiting time",
    Order.CRITICAL: "By likely critical findings",
    Order.PATIENT: "By patient",
    Order.ACCESSION: "By accession number",
    Order.DATE: "By date, newest first",
    Order.STATUS: "By status",
}
LINE_HEIGHT = 16
LEAVING_KEYS = (Qt.Key.Key_Escape, Qt.Key.Key_Down)


class WorklistPane(QWidget):
    """The selected row is always the open study."""

    chosen = Signal()
    """By a click or by Enter, and not by passing over it with the arrow keys."""

    def __init__(self, workstation: Workstation) -> None:
        super().__init__()
        self._workstation, self._worklist = workstation, workstation.worklist
        self._following = False
        self._open_first_match = False
        self._shown_query = self._worklist.query
        self.search = SearchField(placeholderText="Name, ID or accession", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the worklist")
        self.order = QComboBox()
        self.order.setAccessibleName("Order of the worklist")
        self.order.setMinimumWidth(1)
        for order, words in ORDERS.items():
            self.order.addItem(words, order.value)
        self.model = RowModel(self._worklist)
        self.table = StudyTable(self.model)
        self.count = Label(style="footnote")
        """For the status bar."""
        self.count.setContentsMargins(6, 0, 10, 0)
        self._lay_out()

        self.search.textChanged.connect(self._ask)
        self.search.returnPressed.connect(self._accept_search)
        self.search.left.connect(self.table.setFocus)
        self.order.currentIndexChanged.connect(self._ask)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.table.typed.connect(self._type)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(self.chosen)
        self._worklist.changed.connect(self._show_matches)
        workstation.reading_changed.connect(lambda _: self._select_open_study(scroll=True))
        workstation.reading_closed.connect(self._select_open_study)

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def set_order(self, order: Order) -> None:
        self.order.setCurrentText(ORDERS[order])

    def _lay_out(self) -> None:
        controls = QWidget()
        column = QVBoxLayout(controls)
        column.setContentsMargins(8, 8, 8, 8)
        column.addWidget(self.search)
        column.addWidget(self.order)
        stack(self, controls, self.table, stretch=self.table)
        self.setMinimumWidth(170)

    def _type(self, text: str) -> None:
        self.begin_search()
        self.search.insert(text)

    def _ask(self) -> None:
        self._open_first_match = False
        self._worklist.ask(Query(self.search.text(), Order(self.order.currentData())))

    def _accept_search(self) -> None:
        """A barcode scanner presses Enter before the search has finished."""
        self._open_first_match = self._worklist.searching
        if not self._worklist.searching and len(self._worklist):
            self._read(self.model.index(0))
            self.chosen.emit()

    def _show_matches(self) -> None:
        worklist = self._worklist
        self._following = True
        self.model.follow()
        self._following = False
        if self._workstation.closed:
            return
        if worklist.query != self._shown_query and not worklist.searching:
            self._shown_query = worklist.query
            self.table.scrollToTop()
        self._select_open_study()
        total, to_read = len(worklist), len(worklist.matches.to_read)
        nothing = "No study matches" if worklist.query.search else "No studies yet"
        self.count.setText(f"{to_read:,} to read of {total:,}" if total else nothing)
        if self._open_first_match:
            self._accept_search()

    def _choose(self, selected: QItemSelection) -> None:
        if self._following:
            return
        if selected.indexes():
            self._read(selected.indexes()[0])
        # Later, since the table is still in the middle of changing its selection.
        QTimer.singleShot(0, self, self._select_open_study)

    def _read(self, index: QModelIndex) -> None:
        with self._workstation.reporting_problems():
            if row := self.model.row_at(index):
                self._workstation.read(row.study.key)

    def _select_open_study(self, *, scroll: bool = False) -> None:
        if self._workstation.closed:
            return
        reading = self._workstation.reading
        position = self._worklist.position(reading.study.key) if reading else None
        self._following = True
        # A refresh must not scroll away from what the reader is looking at.
        self.table.setAutoScroll(scroll)
        if position is None:
            self.table.selectionModel().clear()
        else:
            self.table.setCurrentIndex(self.model.index(position))
        self.table.setAutoScroll(True)
        self._following = False


class SearchField(QLineEdit):
    """Esc empties it, and Down leaves it for the matches."""

    left = Signal()

    def event(self, event: QEvent) -> bool:
        if (
            not isinstance(event, QKeyEvent)
            or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            or event.key() not in LEAVING_KEYS
        ):
            return super().event(event)
        if event.type() is QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Escape:
                self.clear()
            self.left.emit()
        # Accepting the override keeps the key from the window's shortcuts.
        event.accept()
        return True


class StudyTable(QTableView):
    """A table, since a QListView visits every row when it lays itself out."""

    typed = Signal(str)

    def __init__(self, model: RowModel) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Studies")
        self.setModel(model)
        self.setItemDelegate(RowPainter(model))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(LINES * LINE_HEIGHT + 2 * PADDING)
        across.hide()
        down.hide()

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would load every row, and open another patient at a stray key."""
        self.typed.emit(search)
