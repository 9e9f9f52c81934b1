"""What a drag does to a scene. Each begins at a position, and gives what to do at later ones."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF

from radassist.ui.viewer.framing import inside
from radassist.ui.viewer.marks import Box
from radassist.ui.viewer.scene import Scene
from radassist.workflow.measuring import CardiothoracicRatio, Measurement, Point, Ruler
from radassist.workflow.windowing import adjust_window

Drag = Callable[[QPointF], None]

REACH = 9
PIXELS_TO_DOUBLE_WIDTH = 250
PIXELS_TO_SHIFT_ONE_WIDTH = 600
PIXELS_TO_DOUBLE_ZOOM = 150


def windowing(scene: Scene, start: QPointF) -> Drag:
    """Right widens and down darkens, as in OHIF."""
    before, inverted = scene.window, scene.framing.correction.inverted

    def drag(position: QPointF) -> None:
        moved = position - start
        wider, darker = moved.x() / PIXELS_TO_DOUBLE_WIDTH, moved.y() / PIXELS_TO_SHIFT_ONE_WIDTH
        radiograph = scene.image.radiograph
        scene.window = adjust_window(radiograph, before, wider, darker, inverted=inverted)

    return drag


def panning(scene: Scene, start: QPointF) -> Drag:
    last = start

    def drag(position: QPointF) -> None:
        nonlocal last
        scene.framing, last = scene.framing.panned(last, position), position

    return drag


def zooming(scene: Scene, start: QPointF) -> Drag:
    last = start

    def drag(position: QPointF) -> None:
        nonlocal last
        factor = 2 ** ((last.y() - position.y()) / PIXELS_TO_DOUBLE_ZOOM)
        scene.framing, last = scene.framing.zoomed(factor, start), position

    return drag


def new_ruler(scene: Scene, start: QPointF) -> Drag:
    ruler = Ruler(scene.image.radiograph, [_point(scene, start)] * 2)
    scene.measurements.append(ruler)
    return _moving_point(scene, ruler, 1)


def new_width(scene: Scene, start: QPointF) -> Drag:
    """Of a ratio, which is taken across the screen as the image is shown now."""
    ratio = next(iter(scene.measurements[-1:]), None)
    if not isinstance(ratio, CardiothoracicRatio) or len(ratio.points) > 2:
        ratio = CardiothoracicRatio([], axis=scene.framing.correction.quarter_turns % 2)
        scene.measurements.append(ratio)
    ratio.points += [_point(scene, start)] * 2
    return _moving_point(scene, ratio, len(ratio.points) - 1)


def grabbed_end(scene: Scene, start: QPointF) -> Drag | None:
    """If the end of a measurement is there, that measurement becomes the chosen one."""
    for place, measurement in reversed(list(enumerate(scene.measurements))):
        if (index := _nearest(scene, measurement.points, start)) is not None:
            scene.measurements.append(scene.measurements.pop(place))
            return _moving_point(scene, measurement, index)
    return None


def boxing(scene: Scene, start: QPointF, box: Box, show: Callable[[Box], None]) -> Drag:
    """Resizes the box by a corner, moves it from inside, or else draws it afresh."""
    x, y, width, height = box.place
    grabbed = _point(scene, start)
    corner = _nearest(scene, box.corners, start) if width else None
    fixed = grabbed if corner is None else box.corners[corner - 2]

    def move(position: QPointF) -> None:
        now = scene.framing.fraction_at(position)
        left = min(max(x + now[0] - grabbed[0], 0), 1 - width)
        top = min(max(y + now[1] - grabbed[1], 0), 1 - height)
        show(replace(box, place=(left, top, width, height), by_reader=True))

    def stretch(position: QPointF) -> None:
        drawn = QRectF(QPointF(*fixed), QPointF(*_point(scene, position))).normalized()
        place = drawn.x(), drawn.y(), drawn.width(), drawn.height()
        show(replace(box, place=place, by_reader=True))

    return move if corner is None and QRectF(*box.place).contains(*grabbed) else stretch


def _moving_point(scene: Scene, measurement: Measurement, index: int) -> Drag:
    def drag(position: QPointF) -> None:
        measurement.points[index] = _point(scene, position)

    return drag


def _point(scene: Scene, position: QPointF) -> Point:
    return inside(scene.framing.fraction_at(position))


def _nearest(scene: Scene, points: list[Point], position: QPointF) -> int | None:
    distances = [QLineF(scene.framing.position_of(point), position).length() for point in points]
    return distances.index(min(distances)) if min(distances) <= REACH else None
