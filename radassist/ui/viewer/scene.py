"""All that one view shows, and the order in which it is painted."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from radassist.drafting.draft import Correction, Heatmap
from radassist.imaging.radiograph import Window
from radassist.records.settings import Overlay
from radassist.ui.viewer.framing import Framing
from radassist.ui.viewer.heat import paint_heatmap
from radassist.ui.viewer.lettering import Align, Lettering, Line, paint_lettering
from radassist.ui.viewer.marks import Box, paint_box, paint_measurement
from radassist.ui.viewer.pixels import paint_pixels
from radassist.ui.viewer.tools import Tool
from radassist.workflow.image_cache import LoadedImage
from radassist.workflow.measuring import Measurement
from radassist.workflow.windowing import Preset, preset_window


@dataclass
class Manner:
    """What all views share."""

    tool: Tool = Tool.WINDOW
    overlay: Overlay = Overlay.HEATMAP
    opacity: float = 1.0
    bare: bool = False
    """Nothing is painted over the image."""


@dataclass
class Scene:
    image: LoadedImage
    framing: Framing
    window: Window
    drafted_as: Correction = field(default_factory=Correction)
    """The way round that the model saw the image, which is how it first shows."""
    measurements: list[Measurement] = field(default_factory=list)
    """The last is the one that was touched last."""
    _still: tuple[Framing, Window, QImage] | None = None

    @classmethod
    def of(cls, image: LoadedImage) -> "Scene":
        radiograph = image.radiograph
        return cls(image, Framing(radiograph.shape, radiograph.aspect), radiograph.default_window)

    def correct(self, correction: Correction) -> None:
        self.framing = replace(self.framing, correction=correction)

    def follow_draft(self, correction: Correction) -> None:
        if self.framing.correction == self.drafted_as:
            self.correct(correction)
        self.drafted_as = correction

    def set_window(self, preset: Preset | None) -> None:
        self.window = (
            preset_window(self.image, preset, inverted=self.drafted_as.inverted)
            if preset
            else self.image.radiograph.default_window
        )

    def reset(self) -> None:
        self.framing = replace(self.framing.fitted(), correction=self.drafted_as)
        self.set_window(None)

    def words(self, lettering: Lettering) -> dict[Align, list[Line]]:
        digits = 0 if self.window.width >= 100 else 2
        window = f"WW {self.window.width:.{digits}f}", f"WL {self.window.centre:.{digits}f}"
        zoom = "1:1" if self.framing.zoom == 1 else f"{self.framing.magnification:.0%}"
        return lettering.placed(self.framing.correction, [zoom, *window])

    def paint_image(self, painter: QPainter, *, moving: bool) -> None:
        """At rest it is kept, so that another heatmap costs only a copy."""
        framing, window = self.framing, self.window
        if not self._still or self._still[:2] != (framing, window):
            if moving:
                paint_pixels(painter, self.image, framing, window, moving=True)
                return
            still = QImage(QSize(*framing.size) * framing.pixel_ratio, QImage.Format.Format_RGB32)
            still.setDevicePixelRatio(framing.pixel_ratio)
            with QPainter(still) as onto:
                paint_pixels(onto, self.image, framing, window, moving=False)
            self._still = framing, window, still
        painter.drawImage(0, 0, self._still[2])

    def paint_overlays(
        self,
        painter: QPainter,
        manner: Manner,
        lettering: Lettering,
        heatmap: Heatmap | None,
        box: Box | None,
    ) -> None:
        framing = self.framing
        if heatmap:
            paint_heatmap(painter, heatmap, framing, manner.overlay, manner.opacity)
        if box and (box.by_reader or manner.tool is Tool.BOX):
            paint_box(painter, box, framing, editable=manner.tool is Tool.BOX)
        for measurement in self.measurements:
            chosen = measurement is self.measurements[-1]
            paint_measurement(painter, measurement, framing, chosen=chosen)
        paint_lettering(painter, QRectF(0, 0, *framing.size), self.words(lettering))
