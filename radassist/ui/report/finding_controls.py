"""Setting the chosen finding: present or absent, its side and its severity."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from radassist.language.phrases import GRADES
from radassist.language.slots import Severity
from radassist.language.tags import TAGS, Side, State
from radassist.ui.report.choice import Choice
from radassist.ui.widgets import Bar, Line
from radassist.workflow.reading import Reading

SIDES = (None, *Side)
SEVERITIES = (None, *Severity)


class FindingControls(Bar):
    def __init__(self, table: QWidget) -> None:
        super().__init__("controls")
        self._table = table
        self._chosen: tuple[Reading, str] | None = None
        self.name = Line(style="muted")
        self.state = Choice("Present or absent", ["Present", "Absent"])
        self.state.setPlaceholderText("Not set")
        self.side = Choice("Side", ["No side", *(side.capitalize() for side in Side)])
        self.severity = Choice("Size or severity", ["No grade", *Severity])
        self.remove_box = QPushButton("▣ ✕")
        self.remove_box.setAccessibleName("Remove the box")
        self.remove_box.setToolTip("Remove the box")
        self.state.activated.connect(lambda index: self._set_state(present=index == 0))
        self.side.activated.connect(lambda index: self._set_side(SIDES[index]))
        self.severity.activated.connect(lambda index: self._set_severity(SEVERITIES[index]))
        self.remove_box.clicked.connect(self._remove_box)
        self.fill(
            self.name, self.state, self.side, self.severity, self.remove_box, stretch=self.name
        )

        self.menu = QMenu("Chosen findin&g", self)
        self._add_key("Present", "Y", partial(self._set_state, present=True))
        self._add_key("Absent", "N", partial(self._set_state, present=False))
        for side in Side:
            self._add_key(side.capitalize(), side[0], partial(self._set_side, side))
        grades = ("No grade", "Small or mild", "Moderate", "Large or severe")
        for key, (text, severity) in enumerate(zip(grades, SEVERITIES, strict=True)):
            self._add_key(text, str(key), partial(self._set_severity, severity))

    def show_finding(self, reading: Reading, tag: str | None) -> None:
        finding = next((f for f in reading.reported if f.tag == tag), None)
        self._chosen = (reading, finding.tag) if finding else None
        self.setVisible(finding is not None and not reading.signed)
        self.setEnabled(finding is not None and not reading.signed)
        self.name.setText(TAGS[finding.tag].label if finding else "")
        self.remove_box.setVisible(tag in reading.boxes)
        stated = finding if tag in reading.manuscript.stated else None
        absent = finding is not None and finding.state is State.ABSENT
        self.state.setCurrentIndex(0 if stated else 1 if absent else -1)
        self.side.setEnabled(finding is not None and TAGS[finding.tag].sided)
        self.side.setCurrentIndex(SIDES.index(stated.side if stated else None))
        self.severity.setEnabled(tag in GRADES)
        self.severity.setCurrentIndex(SEVERITIES.index(stated.severity if stated else None))
        for index, word in enumerate(GRADES.get(tag or "", {}).values(), start=1):
            self.severity.setItemText(index, word.capitalize())

    def _add_key(self, text: str, key: str, do: Callable[[], None]) -> None:
        action = self.menu.addAction(text)
        action.setShortcut(key.upper())
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: do())
        self._table.addAction(action)

    def _set_state(self, *, present: bool) -> None:
        if self._chosen and self.isEnabled():
            reading, tag = self._chosen
            reading.writing.set_state(tag, present=present)

    def _set_side(self, side: Side | None) -> None:
        if self._chosen and self.side.isEnabled():
            reading, tag = self._chosen
            reading.writing.set_side(tag, side)

    def _set_severity(self, severity: Severity | None) -> None:
        if self._chosen and self.severity.isEnabled():
            reading, tag = self._chosen
            reading.writing.set_severity(tag, severity)

    def _remove_box(self) -> None:
        if self._chosen:
            reading, tag = self._chosen
            reading.set_box(tag, 0, None)
