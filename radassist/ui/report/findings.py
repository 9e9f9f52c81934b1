"""Each finding as the report has it, beside the model's probability and a sentence's attention."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from radassist.drafting.draft import Finding
from radassist.language.phrases import GRADES
from radassist.language.tags import TAGS, State
from radassist.ui.report.finding_controls import FindingControls
from radassist.ui.report.follower import Follower
from radassist.ui.report.shares import VALUE, ShareDelegate
from radassist.ui.theme import Colour
from radassist.ui.widgets import Label, stack
from radassist.workflow.reading import Reading

NAME, STATE, PROBABILITY, ATTENTION = range(4)
COLOURS = {
    State.PRESENT: Colour.ABNORMAL,
    State.UNSURE: Colour.QUESTION,
    State.ABSENT: Colour.MUTED,
    State.UNCHECKED: Colour.MUTED,
}
"""In the order of the list."""
BOX_SIGN = " ▣"


class FindingsPanel(QWidget, Follower):
    """The rows keep the model's order, so that none moves from under the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self._listed: tuple[Finding, ...] = ()
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.unchecked = Label(style="footnote", wrap=True)
        """For the pane to place, since it stays when the list is folded away."""
        self.unchecked.setContentsMargins(12, 2, 12, 3)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName("Findings")
        self.table.setHeaderLabels(["FINDINGS", "REPORT", "MODEL", "ATTENTION"])
        self.table.setItemDelegate(ShareDelegate(self))
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(STATE, QHeaderView.ResizeMode.ResizeToContents)
        for column, width in {PROBABILITY: 66, ATTENTION: 76}.items():
            header.resizeSection(column, width)
        self.controls = FindingControls(self.table)
        self.table.itemSelectionChanged.connect(self._inspect)
        self.table.itemChanged.connect(self._toggle)
        stack(self, self.table, self.controls, stretch=self.table)

    def take_focus(self) -> None:
        self.table.setFocus()
        if row := self.table.currentItem() or self.table.topLevelItem(0):
            self.table.setCurrentItem(row)
            row.setSelected(True)

    def begin(self, reading: Reading) -> None:
        reading.inspector.changed.connect(lambda: self._show_inspection(reading))
        self._list(reading.findings)

    def refresh(self, reading: Reading) -> None:
        if reading.findings != self._listed:
            self._list(reading.findings)
        stated = reading.manuscript.stated
        with QSignalBlocker(self.table):
            for finding in reading.reported:
                row, ticked = self.rows[finding.tag], finding.tag in stated
                label = TAGS[finding.tag].label
                row.setText(NAME, label + BOX_SIGN * (finding.tag in reading.boxes))
                row.setText(STATE, _describe(finding, stated=ticked))
                row.setToolTip(STATE, row.text(STATE))
                row.setCheckState(
                    NAME, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                )
                checkable = Qt.ItemFlag.ItemIsUserCheckable
                row.setFlags(
                    row.flags() & ~checkable if reading.signed else row.flags() | checkable
                )
                for column in (NAME, STATE):
                    row.setForeground(column, QColor(COLOURS[finding.state]))
        self._show_inspection(reading)

    def _list(self, findings: tuple[Finding, ...]) -> None:
        self._listed = findings
        with QSignalBlocker(self.table):
            self.table.clear()
            self.rows = {finding.tag: self._add_row(finding) for finding in in_order(findings)}
        unchecked = [TAGS[f.tag].label for f in findings if f.state is State.UNCHECKED]
        self.unchecked.setText(f"Not checked by the model: {'; '.join(unchecked).lower()}.")
        self.unchecked.setVisible(bool(unchecked))

    def _add_row(self, finding: Finding) -> QTreeWidgetItem:
        row = QTreeWidgetItem(self.table)
        row.setToolTip(NAME, TAGS[finding.tag].label)
        if finding.state is not State.UNCHECKED:
            row.setData(PROBABILITY, VALUE, finding.probability)
        row.setForeground(PROBABILITY, QColor(COLOURS[finding.state]))
        row.setForeground(ATTENTION, QColor(Colour.TEXT))
        return row

    def _show_inspection(self, reading: Reading) -> None:
        inspection = reading.inspector.current
        with QSignalBlocker(self.table):
            for tag, row in self.rows.items():
                row.setData(ATTENTION, VALUE, inspection.tag_attention.get(tag))
                row.setSelected(tag == inspection.tag)
        self.controls.show_finding(reading, inspection.tag or inspection.subject)

    def _inspect(self) -> None:
        tag = next((tag for tag, row in self.rows.items() if row.isSelected()), None)
        if self.reading and tag:
            self.reading.inspector.at_tag(tag)

    def _toggle(self, changed: QTreeWidgetItem) -> None:
        tag = next(tag for tag, row in self.rows.items() if row is changed)
        if self.reading:
            ticked = changed.checkState(NAME) is Qt.CheckState.Checked
            self.reading.writing.set_state(tag, present=ticked)


def in_order(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (list(COLOURS).index(f.state), -f.probability))


def _describe(finding: Finding, *, stated: bool) -> str:
    if finding.state is not State.PRESENT:
        return "not checked" if finding.state is State.UNCHECKED else finding.state
    if not stated:
        return "left out"
    grade = GRADES[finding.tag][finding.severity] if finding.severity else None
    return " ".join(filter(None, [grade, finding.side])) or finding.state
