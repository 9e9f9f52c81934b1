"""The graph of abnormalities, beside the images so that a node's heatmap can be seen."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from radassist.language.tags import TAGS
from radassist.ui.viewer.arcs import ArcDiagram
from radassist.ui.widgets import Label, percentage, stack
from radassist.workflow.graph import Graph
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services

KEY = "Arrows show which tags attend to which: the thicker, the more. They show no cause."
LEAST_WIDTH = 340


class GraphPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self.graph, self.diagram = Graph(services), ArcDiagram()
        self.note = Label(style="muted", wrap=True)
        self.note.setContentsMargins(12, 4, 12, 8)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(self.note.fontMetrics().lineSpacing() * 3 + 12)
        body = QWidget()
        stack(body, self.diagram, self.note, stretch=self.diagram)
        stack(self, Label("ABNORMALITY GRAPH", style="title"), body, stretch=body)
        self.setMinimumWidth(LEAST_WIDTH)
        self.hide()
        self.graph.changed.connect(self._show_graph)
        self.diagram.itemSelectionChanged.connect(self._inspect)
        services.model_loaded.connect(lambda _: self._follow())

    def show_reading(self, reading: Reading | None) -> None:
        self._reading = reading
        if reading:
            reading.state_changed.connect(self._follow)
            reading.inspector.changed.connect(self._show_choice)
        self._follow()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        self._follow()

    def _follow(self) -> None:
        self.graph.follow(None if self.isHidden() else self._reading)

    def _show_graph(self) -> None:
        findings = self._reading.findings if self._reading and not self.graph.excuse else ()
        with QSignalBlocker(self.diagram):
            self.diagram.show_graph(findings, self.graph.links)
        self.diagram.setVisible(bool(findings))
        self._show_choice()

    def _show_choice(self) -> None:
        chosen = self._reading.inspector.current.tag if self._reading else None
        with QSignalBlocker(self.diagram):
            for tag, row in self.diagram.rows.items():
                row.setSelected(tag == chosen)
        self.diagram.viewport().update()
        named = ", ".join(
            f"{TAGS[link.target].label.lower()} {percentage(link.share)}"
            for link in self.diagram.chosen_links
        )
        self.note.setText(self.graph.excuse or (f"Attends most to: {named}." if named else KEY))

    def _inspect(self) -> None:
        if self._reading and (tag := self.diagram.chosen):
            self._reading.inspector.at_tag(tag)
