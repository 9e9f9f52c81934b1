"""Editing the reader's macros."""

from collections import Counter
from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from radassist.errors import RadAssistError

TEXT = Qt.ItemDataRole.UserRole


class MacroEditor(QWidget):
    def __init__(self, macros: Mapping[str, str]) -> None:
        super().__init__()
        self.names = QListWidget()
        self.add, self.remove = QPushButton("&Add"), QPushButton("&Remove")
        self.name = QLineEdit(placeholderText="Name")
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setPlaceholderText("Text. Tab stops at each [field] in square brackets.")
        for widget, name in ((self.names, "Macros"), (self.name, "Name"), (self.text, "Text")):
            widget.setAccessibleName(name)
        grid = QGridLayout(self)
        grid.addWidget(self.names, 0, 0, 2, 2)
        grid.addWidget(self.add, 2, 0)
        grid.addWidget(self.remove, 2, 1)
        grid.addWidget(self.name, 0, 2)
        grid.addWidget(self.text, 1, 2, 2, 1)
        grid.setColumnStretch(2, 1)
        self.names.setMaximumWidth(190)

        for name, text in macros.items():
            QListWidgetItem(name, self.names).setData(TEXT, text)
        self.names.currentItemChanged.connect(self._show)
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(lambda: self.names.takeItem(self.names.currentRow()))
        self.name.textEdited.connect(lambda name: self.names.currentItem().setText(name))
        self.text.textChanged.connect(self._keep_text)
        self._show(None)
        self.names.setCurrentRow(0)

    def macros(self) -> dict[str, str]:
        """Raises rather than drop any text."""
        items = [self.names.item(row) for row in range(self.names.count())]
        pairs = [(item.text().strip(), item.data(TEXT) or "") for item in items]
        if any(text and not name for name, text in pairs):
            raise RadAssistError("Give each macro a name.")
        for name, count in Counter(name.casefold() for name, _ in pairs if name).items():
            if count > 1:
                raise RadAssistError(f"More than one macro is named “{name}”.")
        return {name: text for name, text in pairs if name}

    def _add(self) -> None:
        self.names.setCurrentItem(QListWidgetItem(self.names))
        self.name.setFocus()

    def _show(self, item: QListWidgetItem | None) -> None:
        with QSignalBlocker(self.text):
            self.name.setText(item.text() if item else "")
            self.text.setPlainText((item.data(TEXT) or "") if item else "")
        for widget in (self.name, self.text, self.remove):
            widget.setEnabled(item is not None)

    def _keep_text(self) -> None:
        self.names.currentItem().setData(TEXT, self.text.toPlainText())
