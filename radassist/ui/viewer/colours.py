"""The one colour scale for heatmaps."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from radassist.drafting.draft import FULL_SCALE, Heatmap
from radassist.ui.theme import Colour

# Red, green, blue and opacity at even steps. Lightness only rises, so the order of the levels
# does not depend on telling hues apart.
STOPS = np.array(
    [
        (70, 50, 170, 0),
        (130, 50, 175, 70),
        (215, 85, 110, 110),
        (250, 155, 55, 135),
        (250, 235, 70, 150),
    ]
)
SMOOTH_SIZE = 256


def coloured(levels: NDArray[np.floating]) -> QImage:
    steps = np.linspace(0, 1, len(STOPS))
    rgba = np.dstack([np.interp(levels, steps, channel) for channel in STOPS.T]).astype(np.uint8)
    height, width = levels.shape
    return QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def overlay(heatmap: Heatmap) -> QImage:
    """To be stretched over the whole image. Levels are interpolated, and only then coloured."""
    levels = Image.fromarray(heatmap.levels)
    return coloured(np.asarray(levels.resize((SMOOTH_SIZE,) * 2, Image.Resampling.BICUBIC)))


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(120, 28)
        self.setToolTip("Attention, in multiples of an even spread over the image")
        self._ramp = coloured(np.linspace(0, 1, SMOOTH_SIZE)[np.newaxis])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ramp = QRect(0, 3, self.width(), 7)
            painter.fillRect(ramp, Qt.GlobalColor.darkGray)
            painter.drawImage(ramp, self._ramp)
            painter.setPen(QColor(Colour.MUTED))
            align = Qt.AlignmentFlag
            painter.drawText(self.rect(), align.AlignBottom | align.AlignLeft, "even")
            painter.drawText(self.rect(), align.AlignBottom | align.AlignRight, f"{FULL_SCALE}×")
