"""Where a stored image lies in a view."""

import math
from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

from radassist.drafting.draft import Correction
from radassist.workflow.measuring import Point

WHOLE_IMAGE = QRectF(0, 0, 1, 1)
LEAST_OF_FIT, MOST_OF_FIT = 0.25, 4.0
MOST_MAGNIFICATION = 16.0


@dataclass(frozen=True)
class Framing:
    """Pixels, heatmaps and marks all go through `transform`, so they cannot drift apart."""

    shape: tuple[int, int] = (1, 1)
    """Rows, columns."""
    aspect: float = 1.0
    size: tuple[int, int] = (1, 1)
    """Of the view."""
    pixel_ratio: float = 1.0
    correction: Correction = Correction()  # noqa: RUF009
    zoom: float | None = None
    """The magnification that the reader chose. None fits the view, whatever its size."""
    centre: Point = (0.5, 0.5)

    @property
    def magnification(self) -> float:
        """Screen pixels along the shorter side of a stored pixel."""
        return self.zoom or self._fit

    @property
    def transform(self) -> QTransform:
        """From fractions of the stored image to positions in the view."""
        turned = QTransform(-1, 0, 0, 1, 1, 0) if self.correction.mirrored else QTransform()
        for _ in range(self.correction.quarter_turns):
            turned = turned * QTransform(0, 1, -1, 0, 1, 0)
        width, height = (side * self.magnification for side in self._extent)
        centre = turned.map(QPointF(*self.centre))
        left = self.size[0] * self.pixel_ratio / 2 - centre.x() * width
        top = self.size[1] * self.pixel_ratio / 2 - centre.y() * height
        if self.zoom == 1:
            # On the screen's own grid, so that no pixel is blended with its neighbour.
            left, top = math.floor(left), math.floor(top)
        logical = QTransform.fromScale(1 / self.pixel_ratio, 1 / self.pixel_ratio)
        return turned * QTransform(width, 0, 0, height, left, top) * logical

    @property
    def visible(self) -> QRectF:
        """The part of the stored image that is in the view."""
        inverse: QTransform = self.transform.inverted()[0]
        return inverse.mapRect(QRectF(QPointF(), QSizeF(*self.size))) & WHOLE_IMAGE

    def position_of(self, fraction: Point) -> QPointF:
        return self.transform.map(QPointF(*fraction))

    def fraction_at(self, position: QPointF) -> Point:
        inverse: QTransform = self.transform.inverted()[0]
        fraction = inverse.map(position)
        return fraction.x(), fraction.y()

    def fitted(self) -> Self:
        return replace(self, zoom=None, centre=(0.5, 0.5))

    def panned(self, start: QPointF, end: QPointF) -> Self:
        return self._placing(self.fraction_at(start), end)

    def zoomed(self, factor: float, about: QPointF) -> Self:
        least = min(LEAST_OF_FIT * self._fit, 1)
        most = max(MOST_OF_FIT * self._fit, MOST_MAGNIFICATION)
        zoom = min(max(self.magnification * factor, least), most)
        return replace(self, zoom=zoom)._placing(self.fraction_at(about), about)

    @property
    def _extent(self) -> tuple[float, float]:
        rows, columns = self.shape
        width, height = columns / min(self.aspect, 1), rows * max(self.aspect, 1)
        return (height, width) if self.correction.quarter_turns % 2 else (width, height)

    @property
    def _fit(self) -> float:
        sides = zip(self.size, self._extent, strict=True)
        return min(max(room, 1) / side for room, side in sides) * self.pixel_ratio

    def _placing(self, fraction: Point, position: QPointF) -> Self:
        """The middle of the view stays on the image, which so cannot be lost."""
        (x, y), (now_x, now_y) = fraction, self.fraction_at(position)
        return replace(
            self, centre=inside((self.centre[0] + x - now_x, self.centre[1] + y - now_y))
        )


def inside(fraction: Point) -> Point:
    return min(max(fraction[0], 0), 1), min(max(fraction[1], 0), 1)
