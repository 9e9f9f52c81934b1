import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from radassist.imaging.radiograph import Spacing, SpacingSource
from radassist.ui.viewer.image_view import WHOLE_IMAGE, ImageView
from tests.reporting.drafts import spot


@pytest.fixture
def view(qtbot):
    """A tall image, white in the cell of row 6 and column 11 of an 18 by 18 grid."""
    grey = np.zeros((18 * 60, 18 * 41), np.uint8)
    grey[6 * 60 : 7 * 60, 11 * 41 : 12 * 41] = 255
    view = ImageView("")
    qtbot.addWidget(view)
    view.resize(500, 400)
    view.show_pixels(grey, None)
    return view


def painted(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), float).reshape(image.height(), image.width(), 4)


def centre(weights):
    rows, columns = np.indices(weights.shape)
    return np.average(columns, weights=weights), np.average(rows, weights=weights)


def turn_wheel(view, position, notches):
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = (QPoint(), QPoint(0, 120 * notches), *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view, QWheelEvent(position, position, *turn))


@pytest.mark.parametrize(("notches", "drag"), [(0, QPoint()), (6, QPoint(-70, 55)), (-2, QPoint())])
def test_the_heatmap_stays_on_its_anatomy(qtbot, view, notches, drag):
    before = centre(painted(view)[..., 0])
    turn_wheel(view, QPointF(*before), notches)
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(200, 200))
    qtbot.mouseMove(view, QPoint(200, 200) + drag)
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton)
    anatomy = centre(painted(view)[..., 0])
    assert anatomy == pytest.approx(np.add(before, drag.toTuple()), abs=2)

    view.show_heatmap(spot(6, 11))
    colourfulness = np.ptp(painted(view)[..., :3], axis=2)
    assert centre(colourfulness) == pytest.approx(anatomy, abs=1)


def test_pixels_that_are_not_square_keep_the_anatomy_in_shape(view):
    view.show_pixels(np.zeros((50, 100), np.uint8), Spacing(0.4, 0.2, SpacingSource.DETECTOR))
    assert view.transform().mapRect(WHOLE_IMAGE).size().toTuple() == (400, 400)
