"""What a reader does with the images, and what they then see."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from radassist.ui.viewer.lettering import Align

Button = Qt.MouseButton
TOP_LEFT, TOP_RIGHT = Align.AlignTop | Align.AlignLeft, Align.AlignTop | Align.AlignRight
BOTTOM_LEFT = Align.AlignBottom | Align.AlignLeft


def keys(window, *names):
    for name in names:
        QTest.keySequence(window, name)


def at(view, fraction):
    return view.scene.framing.position_of(fraction).toPoint()


def drag(view, start, end, button=Button.LeftButton):
    """Between points of the view, or between fractions of the stored image."""
    start, end = (p if isinstance(p, QPoint) else at(view, p) for p in (start, end))
    QTest.mousePress(view, button, pos=start)
    QTest.mouseMove(view, (start + end) / 2)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, button, pos=end)


def click(view, fraction):
    QTest.mouseClick(view, Button.LeftButton, pos=at(view, fraction))


def turn_wheel(view, position, notches):
    held = (Button.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = (QPoint(), QPoint(0, 120 * notches), *held, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view, QWheelEvent(QPointF(position), QPointF(position), *turn))


def painted(view):
    """Rows, columns, and red, green and blue, inside the frame that marks the focus."""
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    pixels[[0, -1]] = pixels[:, [0, -1]] = 0
    return pixels[..., :3].astype(np.int16)


def bare(window, view):
    """The grey levels on the screen while the key that hides the overlays is held."""
    QTest.keyPress(window, Qt.Key.Key_F8)
    pixels = painted(view)
    QTest.keyRelease(window, Qt.Key.Key_F8)
    assert not np.ptp(pixels, axis=2).any()
    return pixels[..., 0]


def centre(weights):
    rows, columns = np.nonzero(weights)
    return tuple(np.average(n + 0.5, weights=weights[rows, columns]) for n in (columns, rows))


def words(view, corner):
    return [text for text, _ in view.scene.words(view.lettering).get(corner, [])]
