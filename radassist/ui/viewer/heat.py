"""A heatmap as a wash of colour or as outlines, and the legend for both."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from radassist.drafting.draft import FULL_SCALE, Correction, Heatmap
from radassist.exchange.colour_scale import STOPS, heat_colours
from radassist.records.settings import Overlay
from radassist.ui.theme import Colour
from radassist.ui.viewer.framing import WHOLE_IMAGE, Framing
from radassist.workflow.orientation import lay_out

SMOOTH_SIZE = 256
OUTLINES = {times: math.log(times, FULL_SCALE) for times in (2, 6, 16)}
"""Multiples of an even spread of attention, and their levels."""
RAMP = heat_colours(np.linspace(0, 1, 256)[np.newaxis])[0].copy()
RAMP[:, 3] = RAMP[:, 3] * (255 / STOPS[-1, 3])  # The reader's opacity is that of the top level.


def paint_heatmap(
    painter: QPainter, heatmap: Heatmap, framing: Framing, style: Overlay, opacity: float
) -> None:
    painter.save()
    if style is Overlay.HEATMAP:
        wash, part = _wash(heatmap, framing.correction)
        whole = framing.transform.mapRect(WHOLE_IMAGE)
        painter.setOpacity(opacity)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(whole.topLeft())
        painter.scale(whole.width() / SMOOTH_SIZE, whole.height() / SMOOTH_SIZE)
        painter.drawImage(part, wash)
    else:
        # A thin line needs more opacity than a wash to be seen as well.
        painter.setOpacity(math.sqrt(opacity))
        transform = framing.transform
        for level, outline in _outlines(heatmap):
            paint_line(painter, transform.map(outline), _colour(level))
    painter.restore()


def paint_line(painter: QPainter, line: QPolygonF, colour: QColor) -> None:
    """With a dark edge, to show on bone as on air. Hairlines are by far the quickest to draw."""
    pixel = 1 / painter.device().devicePixelRatioF()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    dark = QColor(Qt.GlobalColor.black)
    for pen, x, y in ((dark, 2, 2), (colour, 0, 0), (colour, 1, 0), (colour, 0, 1), (colour, 1, 1)):
        painter.setPen(QPen(pen, 0))
        painter.drawPolyline(line.translated((x - 0.5) * pixel, (y - 0.5) * pixel))


def _smooth(heatmap: Heatmap) -> NDArray[np.float32]:
    """Levels are interpolated, and only then coloured."""
    levels = Image.fromarray(heatmap.levels).resize((SMOOTH_SIZE,) * 2, Image.Resampling.BICUBIC)
    return np.asarray(levels).clip(0, 1)


@lru_cache(maxsize=4)
def _wash(heatmap: Heatmap, correction: Correction) -> tuple[QImage, QRectF]:
    """The way round that the image is shown, cut down to the part that has colour."""
    steps = np.rint(lay_out(_smooth(heatmap), correction) * 255).astype(np.uint8)
    left, top, right, bottom = Image.fromarray(steps).getbbox() or (0, 0, 1, 1)
    part = QRect(left, top, right - left, bottom - top).adjusted(-1, -1, 1, 1)
    part &= QRect(0, 0, SMOOTH_SIZE, SMOOTH_SIZE)
    return _picture(RAMP.take(steps, axis=0)).copy(part), QRectF(part)


@lru_cache(maxsize=4)
def _outlines(heatmap: Heatmap) -> list[tuple[float, QPolygonF]]:
    from contourpy import contour_generator

    # A rim of zeros closes each outline along the image's edge.
    places = ((np.arange(-1, SMOOTH_SIZE + 1) + 0.5) / SMOOTH_SIZE).clip(0, 1)
    contours = contour_generator(places, places, np.pad(_smooth(heatmap), 1), line_type="Separate")
    return [
        (level, QPolygonF([QPointF(x, y) for x, y in np.asarray(line).tolist()]))
        for level in OUTLINES.values()
        for line in contours.lines(level)
    ]


def _picture(rgba: NDArray[np.uint8]) -> QImage:
    picture = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888)
    return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _colour(level: float) -> QColor:
    return QColor(*RAMP[round(level * 255), :3].tolist())


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(132, 28)
        self.setToolTip("Attention, in multiples of an even spread over the image")
        self.setAccessibleName("Legend")
        self.overlay = Overlay.HEATMAP

    def paintEvent(self, event: QPaintEvent) -> None:
        align, width = Qt.AlignmentFlag, self.width()
        with QPainter(self) as painter:
            if self.overlay is Overlay.HEATMAP:
                ramp = QRect(0, 3, width, 7)
                painter.fillRect(ramp, Qt.GlobalColor.darkGray)
                painter.drawImage(ramp, _picture(RAMP[np.newaxis]))
                painter.setPen(QColor(Colour.MUTED))
                painter.drawText(self.rect(), align.AlignBottom | align.AlignLeft, "even")
                painter.drawText(
                    self.rect(), align.AlignBottom | align.AlignRight, f"{FULL_SCALE}×"
                )
                return
            step = width // len(OUTLINES)
            for place, (times, level) in enumerate(OUTLINES.items()):
                cell = QRect(place * step, 0, step, self.height())
                painter.setPen(QPen(_colour(level), 2))
                painter.drawLine(QLineF(cell.left() + 6, 7, cell.right() - 6, 7))
                painter.setPen(QColor(Colour.MUTED))
                painter.drawText(cell, align.AlignBottom | align.AlignHCenter, f"{times}×")
