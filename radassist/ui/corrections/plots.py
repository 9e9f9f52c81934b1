"""The two plots of the acceptance page."""

import math
from collections.abc import Mapping
from datetime import date

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from radassist.language.tags import TAGS
from radassist.records.corrections.acceptance import Acceptance, Step
from radassist.records.corrections.changes import Mistake
from radassist.ui.theme import Colour

Align = Qt.AlignmentFlag
LINE = 20
"""The height of a line of text."""
DATE_WIDTH = 110
BARS = 8
KEPT, UNCHANGED = Colour.ACCENT, Colour.ABNORMAL
MISTAKES = {
    Mistake.MISSED: Colour.ABNORMAL,
    Mistake.OVERCALLED: Colour.ACCENT,
    Mistake.WRONG_SIDE: Colour.MUTED,
}


class Plot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(7 * LINE)
        self._found: Acceptance | None = None

    def plot(self, found: Acceptance) -> None:
        self._found = found
        self.setAccessibleDescription(self.in_words(found))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._found and self._found.periods:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.draw(painter, self._found)

    def in_words(self, found: Acceptance) -> str:
        raise NotImplementedError

    def draw(self, painter: QPainter, found: Acceptance) -> None:
        raise NotImplementedError

    def draw_heading(self, painter: QPainter, title: str, legend: Mapping[str, Colour]) -> None:
        write(painter, QRectF(0, 0, self.width(), LINE), title, Align.AlignLeft, Colour.TEXT)
        right = self.width()
        for name, colour in reversed(list(legend.items())):
            width = self.fontMetrics().horizontalAdvance(name)
            write(painter, QRectF(right - width, 0, width, LINE), name, Align.AlignLeft)
            painter.fillRect(QRectF(right - width - 15, 5, 10, 10), QColor(colour))
            right -= width + 32


class AcceptancePlot(Plot):
    def in_words(self, found: Acceptance) -> str:
        periods = found.periods.items()
        return "; ".join(f"{start}: {tally.kept_share:.0%} kept" for start, tally in periods)

    def draw(self, painter: QPainter, found: Acceptance) -> None:
        legend = {"Sentences kept": KEPT, "Reports signed unchanged": UNCHANGED}
        self.draw_heading(painter, f"Acceptance by {found.step}", legend)
        area = QRectF(self.rect()).adjusted(44, 2.2 * LINE, 0, -1.2 * LINE)
        first, last = min(found.periods), max(found.periods)

        def x(day: date) -> float:
            along = (day - first) / (last - first) if last > first else 0.5
            return area.left() + DATE_WIDTH / 2 + along * (area.width() - DATE_WIDTH)

        def y(share: float) -> float:
            return area.bottom() - share * area.height()

        for share in (0, 0.25, 0.5, 0.75, 1):
            painter.setPen(QColor(Colour.LINE))
            painter.drawLine(QLineF(area.left(), y(share), area.right(), y(share)))
            write(
                painter, QRectF(0, y(share) - LINE / 2, 38, LINE), f"{share:.0%}", Align.AlignRight
            )
        taken = -math.inf
        for day in found.periods:
            if x(day) - taken >= DATE_WIDTH:
                taken = x(day)
                text = f"{day:%b %Y}" if found.step is Step.MONTH else f"{day.day} {day:%b %Y}"
                place = QRectF(taken - DATE_WIDTH / 2, area.bottom() + 4, DATE_WIDTH, LINE)
                write(painter, place, text, Align.AlignHCenter)
        taken = -math.inf
        for day in list(found.first_used.values())[1:]:
            at = x(found.step.start(day))
            painter.setPen(QPen(QColor(Colour.DISABLED), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at, area.top(), at, area.bottom()))
            if at - taken >= DATE_WIDTH:
                taken = at
                place = QRectF(at - DATE_WIDTH / 2, area.top() - LINE, DATE_WIDTH, LINE)
                write(painter, place, "new model", Align.AlignHCenter)
        periods = found.periods.items()
        draw_line(painter, [QPointF(x(d), y(t.unchanged_share)) for d, t in periods], UNCHANGED)
        draw_line(painter, [QPointF(x(d), y(t.kept_share)) for d, t in periods], KEPT)


class MistakesPlot(Plot):
    def in_words(self, found: Acceptance) -> str:
        corrected = found.corrected.items()
        return "; ".join(f"{TAGS[tag].label}: {counts.total()}" for tag, counts in corrected)

    def draw(self, painter: QPainter, found: Acceptance) -> None:
        if not found.corrected:
            self.draw_heading(painter, "No finding was corrected.", {})
            return
        legend = {kind.capitalize(): colour for kind, colour in MISTAKES.items()}
        self.draw_heading(painter, "Findings most often corrected", legend)
        rows = list(found.corrected.items())[:BARS]
        left = 12 + max(self.fontMetrics().horizontalAdvance(TAGS[tag].label) for tag, _ in rows)
        scale = (self.width() - left - 60) / rows[0][1].total()
        height = min((self.height() - 1.5 * LINE) / len(rows), 1.4 * LINE)
        for row, (tag, counts) in enumerate(rows):
            top, at = 1.5 * LINE + row * height, float(left)
            write(painter, QRectF(0, top, left, height), TAGS[tag].label, Align.AlignLeft)
            for kind, colour in MISTAKES.items():
                bar = QRectF(at, top + height / 5, counts[kind] * scale, height * 3 / 5)
                painter.fillRect(bar, QColor(colour))
                at = bar.right()
            write(painter, QRectF(at + 6, top, 54, height), f"{counts.total():,}", Align.AlignLeft)


def write(
    painter: QPainter, place: QRectF, text: str, align: Align, colour: Colour = Colour.MUTED
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(place, align | Align.AlignVCenter, text)


def draw_line(painter: QPainter, points: list[QPointF], colour: Colour) -> None:
    painter.setPen(QPen(QColor(colour), 2))
    painter.setBrush(QColor(colour))
    painter.drawPolyline(points)
    for point in points:
        painter.drawEllipse(point, 2, 2)
