"""Painting what the reader draws: measurements, and a finding's box."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from radassist.ui.theme import Colour
from radassist.ui.viewer.framing import Framing
from radassist.ui.viewer.lettering import paint_text
from radassist.workflow.measuring import CardiothoracicRatio, Measurement, Point

HANDLE = 2.5
LABEL_GAP = 8


@dataclass(frozen=True)
class Box:
    label: str
    place: tuple[float, float, float, float]
    """x, y, width and height, as fractions of the stored image."""
    by_reader: bool = True

    @property
    def corners(self) -> list[Point]:
        """Each is two places from its opposite."""
        x, y, width, height = self.place
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def paint_measurement(
    painter: QPainter, measurement: Measurement, framing: Framing, *, chosen: bool
) -> None:
    points, lines = measurement.points, []
    for start, end in zip(points[::2], points[1::2], strict=True):
        path = [start, end]
        if isinstance(measurement, CardiothoracicRatio):
            # The width that counts, then a drop to each border.
            level = 1 - measurement.axis
            middle = (start[level] + end[level]) / 2
            path[1:1] = [(x, middle) if level else (middle, y) for x, y in (start, end)]
        lines += _joining(path, framing)
    colour = Colour.ACCENT if chosen else Colour.TEXT
    ends = [framing.position_of(point) for point in points]
    _paint_lines(painter, lines, ends, colour, Qt.PenStyle.SolidLine)
    if any(QRectF(0, 0, *framing.size).contains(end) for end in ends):
        lowest = max(ends, key=lambda end: end.y())
        below = QPointF((ends[-1].x() + ends[-2].x()) / 2, lowest.y() + LABEL_GAP)
        _paint_label(painter, measurement.label, below, framing, colour)


def paint_box(painter: QPainter, box: Box, framing: Framing, *, editable: bool) -> None:
    handles = [framing.position_of(corner) for corner in box.corners] if editable else []
    style = Qt.PenStyle.SolidLine if box.by_reader else Qt.PenStyle.DashLine
    sides = _joining([*box.corners, box.corners[0]], framing)
    _paint_lines(painter, sides, handles, Colour.ACCENT, style)
    shown = framing.transform.mapRect(QRectF(*box.place))
    if shown.intersects(QRectF(0, 0, *framing.size)):
        below = QPointF(shown.center().x(), shown.bottom() + LABEL_GAP)
        label = box.label if box.by_reader else f"{box.label} (model's box)"
        _paint_label(painter, label, below, framing, Colour.ACCENT)


def _joining(path: list[Point], framing: Framing) -> list[QLineF]:
    positions = [framing.position_of(point) for point in path]
    return list(map(QLineF, positions, positions[1:]))


def _paint_lines(
    painter: QPainter,
    lines: list[QLineF],
    handles: list[QPointF],
    colour: Colour,
    style: Qt.PenStyle,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for pen in (QPen(QColor(0, 0, 0, 150), 3), QPen(QColor(colour), 1.3, style)):
        painter.setPen(pen)
        painter.drawLines(lines)
        for handle in handles:
            painter.drawEllipse(handle, HANDLE, HANDLE)


def _paint_label(
    painter: QPainter, text: str, top_middle: QPointF, framing: Framing, colour: Colour
) -> None:
    if text:
        metrics = painter.fontMetrics()
        width, height = metrics.horizontalAdvance(text), metrics.height()
        left = min(max(top_middle.x() - width / 2, 0), framing.size[0] - width)
        plate = QRectF(left, min(top_middle.y(), framing.size[1] - height), width, height)
        paint_text(painter, plate, text, colour)
