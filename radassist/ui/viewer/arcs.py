"""A graph as a list with arcs beside it, so that no label is crossed and the keys work."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from radassist.drafting.draft import Finding
from radassist.language.tags import TAGS, State
from radassist.ui.report.findings import COLOURS, in_order
from radassist.ui.theme import Colour
from radassist.ui.widgets import percentage
from radassist.workflow.graph import Link

ARCS, NAME, STATE = range(3)
GUTTER = QSize(74, 23)
NODE_X, RADIUS = 67, 5
STRONGEST = 10
STRONGEST_OF_CHOSEN = 3


class ArcDiagram(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=3)
        self.setRootIsDecorated(False)
        self.setHeaderHidden(True)
        self.setObjectName("graph")
        self.setAccessibleName("Abnormality graph")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().resizeSection(ARCS, GUTTER.width())
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(STATE, QHeaderView.ResizeMode.ResizeToContents)
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._findings: Sequence[Finding] = ()
        self._links: Sequence[Link] = ()

    @property
    def chosen(self) -> str | None:
        return next((tag for tag, row in self.rows.items() if row.isSelected()), None)

    @property
    def chosen_links(self) -> list[Link]:
        chosen = self.chosen
        return [link for link in self._links if link.source == chosen][:STRONGEST_OF_CHOSEN]

    def show_graph(self, findings: Sequence[Finding], links: Sequence[Link]) -> None:
        self._findings, self._links, self.rows = findings, links, {}
        self.clear()
        for finding in in_order(findings):
            label, checked = TAGS[finding.tag].label, finding.state is not State.UNCHECKED
            said = f"{finding.state} {percentage(finding.probability)}"
            row = QTreeWidgetItem(self, ["", label, said if checked else "not checked"])
            row.setSizeHint(ARCS, GUTTER)
            row.setToolTip(NAME, label)
            row.setTextAlignment(STATE, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for column in (NAME, STATE):
                row.setForeground(column, QColor(COLOURS[finding.state]))
            self.rows[finding.tag] = row

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        chosen = self.chosen_links
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for link in self._links[:STRONGEST]:
                self._paint_link(painter, link, Colour.EDGE if chosen else Colour.MUTED)
            for link in chosen:
                self._paint_link(painter, link, Colour.TEXT)
            for finding in self._findings:
                _paint_node(painter, self._place(finding.tag), finding.state)

    def _place(self, tag: str) -> QPointF:
        return QPointF(NODE_X, self.visualItemRect(self.rows[tag]).toRectF().center().y())

    def _paint_link(self, painter: QPainter, link: Link, colour: Colour) -> None:
        start = self._place(link.source) - QPointF(RADIUS, 0)
        tip = self._place(link.target) - QPointF(RADIUS + 1, 0)
        span = abs(tip.y() - start.y()) / (GUTTER.height() * len(self.rows))
        end, bulge = tip - QPointF(6, 0), QPointF(8 + 74 * span**0.8, 0)
        arc = QPainterPath(start)
        arc.cubicTo(start - bulge, end - bulge, end)
        painter.strokePath(arc, QPen(QColor(colour), 0.4 + 1.4 * link.share / self._links[0].share))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon([tip, end - QPointF(1, 4), end - QPointF(1, -4)])


def _paint_node(painter: QPainter, centre: QPointF, state: State) -> None:
    """Full, half full, empty or dotted: no state is told by its colour alone."""
    colour = QColor(COLOURS[state])
    line = Qt.PenStyle.DotLine if state is State.UNCHECKED else Qt.PenStyle.SolidLine
    painter.setPen(QPen(colour, 1.2, line))
    painter.setBrush(colour if state is State.PRESENT else QColor(Colour.PANEL))
    disc = QPainterPath()
    disc.addEllipse(centre, RADIUS, RADIUS)
    painter.drawPath(disc)
    if state is State.UNSURE:
        painter.setBrush(colour)
        painter.drawPie(disc.boundingRect(), 90 * 16, 180 * 16)
