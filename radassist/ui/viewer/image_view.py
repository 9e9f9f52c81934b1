"""One image, with zoom and pan."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from radassist.drafting.draft import Heatmap
from radassist.imaging.radiograph import Spacing
from radassist.ui.theme import Colour
from radassist.ui.viewer.colours import overlay

ZOOM_PER_NOTCH = 1.2
LEAST_ZOOM, MOST_ZOOM = 0.5, 40.0
WHOLE_IMAGE = QRectF(0, 0, 1, 1)
CENTRE = QPointF(0.5, 0.5)


class ImageView(QWidget):
    """The image and its heatmap are painted through one transform, so they cannot drift apart."""

    def __init__(self, message: str) -> None:
        super().__init__()
        self.message = message
        self.image = QImage()
        self.heatmap: Heatmap | None = None
        self._overlay = QImage()
        self._reduced = QImage()
        self._zoom, self._centre = 1.0, CENTRE
        self._grabbed = CENTRE
        self._shape = QSizeF(1, 1)
        self.setAccessibleName("Radiograph")

    def show_message(self, message: str) -> None:
        self.message = message
        self.update()

    def show_pixels(self, grey: NDArray[np.uint8], spacing: Spacing | None) -> None:
        height, width = grey.shape
        data = np.ascontiguousarray(grey).data
        self.image = QImage(data, width, height, width, QImage.Format.Format_Grayscale8).copy()
        self._reduced = QImage()
        aspect = spacing.row_mm / spacing.column_mm if spacing else 1
        self._shape = QSizeF(width, height * aspect)
        self.show_message("")

    def show_heatmap(self, heatmap: Heatmap | None) -> None:
        if heatmap != self.heatmap:
            self.heatmap, self._overlay = heatmap, overlay(heatmap) if heatmap else QImage()
            self.update()

    def fit(self) -> None:
        self._zoom, self._centre = 1.0, CENTRE
        self.update()

    def transform(self) -> QTransform:
        """From fractions of the stored image to positions in this widget."""
        fitted = self._shape.scaled(self.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        size = fitted * self._zoom
        transform = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        transform.scale(size.width(), size.height())
        return transform.translate(-self._centre.x(), -self._centre.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if self.image.isNull():
                painter.setPen(QColor(Colour.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.message)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(self.transform())
            painter.drawImage(WHOLE_IMAGE, self._image_for_scale())
            painter.drawImage(WHOLE_IMAGE, self._overlay)

    def wheelEvent(self, event: QWheelEvent) -> None:
        anchor = self._fraction_at(event.position())
        zoom = self._zoom * ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        self._zoom = min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        self._move(anchor, to=event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = self._fraction_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(self._grabbed, to=event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()
        self.mousePressEvent(event)

    def _fraction_at(self, position: QPointF) -> QPointF:
        inverse: QTransform = self.transform().inverted()[0]
        return inverse.map(position)

    def _move(self, fraction: QPointF, to: QPointF) -> None:
        if not self.image.isNull():
            self._centre = self._centre + fraction - self._fraction_at(to)
            self.update()

    def _image_for_scale(self) -> QImage:
        """The painter skips pixels when it shrinks by more than half, which can drop fine lines."""
        shown = self.transform().mapRect(WHOLE_IMAGE).width() * self.devicePixelRatio()
        width = self.image.width()
        while width > max(2 * shown, 2):
            width //= 2
        if self._reduced.width() != width:
            smooth = Qt.TransformationMode.SmoothTransformation
            self._reduced = self.image.scaledToWidth(width, smooth)
        return self._reduced
