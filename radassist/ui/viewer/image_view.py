"""One image under the mouse."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from radassist.drafting.draft import Heatmap
from radassist.ui.theme import Colour
from radassist.ui.viewer import drags
from radassist.ui.viewer.lettering import Lettering
from radassist.ui.viewer.marks import Box
from radassist.ui.viewer.scene import Manner, Scene
from radassist.ui.viewer.tools import Tool
from radassist.workflow.image_cache import LoadedImage

ZOOM_PER_NOTCH = 1.2
LEAST_DRAG = 4
SETTLE_MS = 120
Button = Qt.MouseButton


class ImageView(QWidget):
    touched = Signal()
    clicked = Signal(float, float)
    """At this fraction of the stored image."""
    double_clicked = Signal()
    measured = Signal()
    box_drawn = Signal()
    seen = Signal()

    def __init__(self, index: int, manner: Manner, parent: QWidget) -> None:
        super().__init__(parent)
        self.index, self._manner = index, manner
        self.scene: Scene | None = None
        self.message = "Loading…"
        self.lettering = Lettering()
        self.heatmap: Heatmap | None = None
        self.box: Box | None = None
        self.tools = {Tool.WINDOW, Tool.RULER}
        """Those that make sense on this image."""
        self.frame: Colour | None = None
        self._pressed: tuple[Button, QPointF] | None = None
        self._drag: drags.Drag | None = None
        self._draws = False
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.update)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("Radiograph")

    @property
    def image(self) -> LoadedImage | None:
        return self.scene.image if self.scene else None

    @property
    def moving(self) -> bool:
        return self._settling.isActive()

    def show_image(self, image: LoadedImage | None, message: str) -> None:
        if image is not self.image:
            self.scene = Scene.of(image) if image else None
            self._drag = self._pressed = None
            self._measure_view()
        self.message = "" if image else message

    def show_overlays(self, heatmap: Heatmap | None, box: Box | None) -> None:
        box = self.box if self._drag else box
        if (heatmap, box) != (self.heatmap, self.box):
            self.heatmap, self.box = heatmap, box
            self.update()

    def show_tool(self) -> None:
        tool, shape = self._manner.tool, Qt.CursorShape
        drawing = shape.CrossCursor if tool in self.tools else shape.ForbiddenCursor
        self.setCursor(shape.ArrowCursor if tool is Tool.WINDOW else drawing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._measure_view()
        with QPainter(self) as painter:
            if self.scene:
                self.scene.paint_image(painter, moving=self.moving)
                self.seen.emit()
            else:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
                painter.setPen(QColor(Colour.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.message)
            if self.frame:
                painter.setPen(QColor(self.frame))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if self.scene and not self._manner.bare:
                overlays = self.lettering, self.heatmap, self.box
                self.scene.paint_overlays(painter, self._manner, *overlays)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scene:
            self.touched.emit()
            factor = ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
            self.scene.framing = self.scene.framing.zoomed(factor, event.position())
            self._move()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == event.button():
            self.touched.emit()
            self._pressed, self._drag = (event.button(), event.position()), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self.scene and self._pressed):
            return
        button, start = self._pressed
        if not self._drag and (event.position() - start).manhattanLength() >= LEAST_DRAG:
            # A touchpad has no middle button.
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drag = self._begin(self.scene, Button.MiddleButton if shifted else button, start)
        if self._drag:
            self._drag(event.position())
            self._move()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != self._pressed[0]:
            return
        dragged, self._pressed, self._drag = self._drag, None, None
        if dragged and self._draws:
            (self.box_drawn if self._manner.tool is Tool.BOX else self.measured).emit()
        elif not dragged and self.scene and event.button() == Button.LeftButton:
            if self._manner.tool is not Tool.WINDOW:
                return
            if drags.grabbed_end(self.scene, event.position()):
                self.measured.emit()
            else:
                self.clicked.emit(*self.scene.framing.fraction_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Button.LeftButton and self._manner.tool is Tool.WINDOW:
            self.touched.emit()
            self.double_clicked.emit()
        else:
            self.mousePressEvent(event)

    def _begin(self, scene: Scene, button: Button, start: QPointF) -> drags.Drag:
        self._draws = False
        if button != Button.LeftButton:
            return (drags.zooming if button == Button.RightButton else drags.panning)(scene, start)
        drawing = None if self._manner.bare else self._begin_drawing(scene, start)
        self._draws = drawing is not None
        return drawing or drags.windowing(scene, start)

    def _begin_drawing(self, scene: Scene, start: QPointF) -> drags.Drag | None:
        match self._manner.tool:
            case tool if tool not in self.tools:
                return None
            case Tool.RULER:
                return drags.new_ruler(scene, start)
            case Tool.RATIO:
                return drags.new_width(scene, start)
            case Tool.BOX:
                return drags.boxing(scene, start, self.box or Box("", (0, 0, 0, 0)), self._show_box)
        return drags.grabbed_end(scene, start)

    def _show_box(self, box: Box) -> None:
        self.box = box

    def _move(self) -> None:
        self._settling.start()
        self.update()

    def _measure_view(self) -> None:
        """Also before each paint: another screen may have another pixel ratio."""
        if self.scene:
            size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
            self.scene.framing = replace(self.scene.framing, size=size, pixel_ratio=ratio)
