"""Painting an image. Only what is in view is windowed, so the cost follows the view's size."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from radassist.imaging.radiograph import Window
from radassist.ui.viewer.framing import WHOLE_IMAGE, Framing
from radassist.workflow.image_cache import LoadedImage
from radassist.workflow.orientation import lay_out

MOST_PIXELS_IN_MOTION = 2_400_000
BAND = 32
OPAQUE, GREY = 0xFF000000, 0x010101


def paint_pixels(
    painter: QPainter, image: LoadedImage, framing: Framing, window: Window, *, moving: bool
) -> None:
    """`moving` allows a coarser copy of the image, to keep up with the mouse on a large screen."""
    (rows, columns), visible = framing.shape, framing.visible
    level = _level(image, framing, moving=moving)
    step = 2**level
    top, bottom = _span(visible.top(), visible.bottom(), rows / step)
    left, right = _span(visible.left(), visible.right(), columns / step)
    stored = image.levels[level][top:bottom, left:right]
    height, width = stored.shape
    across, down = step / columns, step / rows
    part = QRectF(left * across, top * down, width * across, height * down)

    table = image.radiograph.table(window)
    # The painter is quickest with 32-bit pixels that it need not turn.
    turned = lay_out(stored, framing.correction)
    shown = _look_up(~table if framing.correction.inverted else table, turned)
    picture = QImage(shown.data, shown.shape[1], shown.shape[0], QImage.Format.Format_RGB32)

    transform = framing.transform
    whole = transform.mapRect(WHOLE_IMAGE)
    view, covered = QRect(0, 0, *framing.size), whole.adjusted(2, 2, -2, -2).toRect()
    painter.save()
    painter.setClipRegion(QRegion(view).subtracted(QRegion(covered)))
    painter.fillRect(view, Qt.GlobalColor.black)
    coarse = level > _level(image, framing, moving=False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not coarse)
    painter.setClipRect(whole)
    target = transform.mapRect(part)
    if framing.zoom == framing.aspect == step == 1:
        corner = (target.topLeft() * framing.pixel_ratio).toPoint()
        picture.setDevicePixelRatio(framing.pixel_ratio)
        painter.drawImage(QPointF(corner) / framing.pixel_ratio, picture)
    else:
        painter.drawImage(target, picture)
    painter.restore()


def _look_up(table: NDArray[np.uint8], stored: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """In bands, because numpy widens the indices first, and a band of them stays in the cache."""
    colours, shown = table.astype(np.uint32) * GREY | OPAQUE, np.empty(stored.shape, np.uint32)
    for top in range(0, len(stored), BAND):
        colours.take(stored[top : top + BAND], out=shown[top : top + BAND], mode="clip")
    return shown


def _level(image: LoadedImage, framing: Framing, *, moving: bool) -> int:
    """The painter skips pixels when it shrinks by more than half, which could drop a fine line."""
    level = max(0, math.floor(-math.log2(framing.magnification)))
    visible = framing.visible
    in_view = math.prod(framing.shape) * visible.width() * visible.height()
    while moving and in_view / 4**level > MOST_PIXELS_IN_MOTION:
        level += 1
    return min(level, len(image.levels) - 1)


def _span(start: float, end: float, count: float) -> tuple[int, int]:
    """With a pixel to spare on each side, to blend with."""
    return max(math.floor(start * count) - 1, 0), math.ceil(end * count) + 1
