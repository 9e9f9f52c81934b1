"""What the dialogs share. None blocks the window, and each may close while a server is asked."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from radassist.errors import RadAssistError
from radassist.ui.widgets import Bar, Label, TransientDialog, stack

REFRESH_MS = 1000
WIDEST_COLUMN = 340

Row = TypeVar("Row")


class Dialog(TransientDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.status = Label(style="muted", wrap=True)

    def alive(self) -> bool:
        return isValid(self) and self.isVisible()

    def action(self, text: str, do: Callable[[], object]) -> QPushButton:
        """A button whose errors are shown in the dialog."""

        def clicked() -> None:
            try:
                do()
            except RadAssistError as error:
                self.status.setText(str(error))

        return button(text, clicked)

    def keep_fresh(self, refresh: Callable[[], None]) -> None:
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(refresh)
        timer.start()
        self.finished.connect(timer.stop)
        refresh()


class TableDialog(Dialog, Generic[Row]):
    def __init__(self, parent: QWidget, title: str, columns: Sequence[str]) -> None:
        super().__init__(parent, title)
        self.resize(980, 460)
        self.rows: Sequence[Row] = ()
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName(title)
        self.table.setHeaderLabels([column.upper() for column in columns])

    def lay_out(self, buttons: Sequence[QPushButton], *above: QWidget) -> None:
        bar = Bar("bar")
        bar.fill(self.status, *buttons, button("Close", self.close), stretch=self.status)
        stack(self, *above, self.table, bar, stretch=self.table)

    def show_rows(
        self,
        rows: Sequence[Row],
        cells: Callable[[Row], Sequence[str]],
        identity: Callable[[Row], object],
    ) -> None:
        """The selection stays on the same rows, wherever they move."""
        chosen = [identity(row) for row in self.selected]
        self.table.clear()
        self.rows = rows
        for row in rows:
            item = QTreeWidgetItem(self.table, list(cells(row)))
            item.setSelected(identity(row) in chosen)
        for column in range(self.table.columnCount()):
            self.table.resizeColumnToContents(column)
            width = min(self.table.columnWidth(column) + 16, WIDEST_COLUMN)
            self.table.setColumnWidth(column, width)

    @property
    def selected(self) -> list[Row]:
        return [self.rows[index.row()] for index in self.table.selectionModel().selectedRows()]


def button(text: str, do: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: do())
    return made
