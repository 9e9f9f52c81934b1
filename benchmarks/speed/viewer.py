"""From an input event to the painted window, on a 3000 x 3000 image with 16 bits in use."""

import math
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import dcmread
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import Figure
from radassist.imaging.sample import sample_radiograph
from radassist.records.settings import Overlay
from radassist.records.store import Records
from radassist.ui.app import open_window
from radassist.ui.main_window import MainWindow
from radassist.ui.theme import apply_theme

SIDE = 3000
SCREENS = ((1366, 768), (1920, 1080), (3840, 2160))
FRAMES = 60
Button = Qt.MouseButton


def measure(scratch: Path) -> Iterator[Figure]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    apply_theme(application)
    window = open_window(Records(), [_large_chest(scratch)])
    while window.workstation.busy or not window.workstation.reading:
        application.processEvents()
        time.sleep(0.02)
    window.menus.complete()
    for width, height in SCREENS:
        window.resize(width, height)
        QTest.qWait(200)
        yield from _figures(window, f"{width} x {height}")
    window.close()


def _figures(window: MainWindow, screen: str) -> Iterator[Figure]:
    reading, editor, (view,) = window.workstation.reading, window.report.editor, window.viewer.views
    sentences = [p.end for p in reading.passages if p.untouched and p.untouched.heatmap]
    for overlay in Overlay:
        window.workstation.services.update_settings(overlay=overlay)
        seconds = _median([partial(editor.go_to, end) for end in sentences * 3])
        yield Figure(f"Sentence to {overlay}, {screen}", 1000 * seconds, "ms", "16 ms")

    window.workstation.services.update_settings(overlay=Overlay.HEATMAP)
    middle = view.rect().center()
    # From the fitted image to over three times that, and back.
    path = [middle - QPoint(n, round(260 * math.sin(math.pi * n / FRAMES))) for n in range(FRAMES)]
    for what, button in (("Windowing", Button.LeftButton), ("Zoom", Button.RightButton)):
        QTest.mousePress(view, button, pos=middle)
        seconds = _median([partial(QTest.mouseMove, view, position) for position in path[1:]])
        QTest.mouseRelease(view, button, pos=middle)
        view.scene.reset()
        yield Figure(f"{what} under a heatmap, {screen}", 1 / seconds, "frames/s", "60 frames/s")


def _median(steps: list[Callable[[], object]]) -> float:
    times = []
    for step in steps:
        start = time.perf_counter()
        step()
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _large_chest(scratch: Path) -> Path:
    dataset = dcmread(sample_radiograph())
    pixels = Image.fromarray(dataset.pixel_array.astype(np.float32)).resize((SIDE, SIDE))
    factor = 65535 / np.max(pixels)
    stored = (np.asarray(pixels).clip(0) * factor).astype(np.uint16)
    dataset.set_pixel_data(stored, dataset.PhotometricInterpretation, 16)
    dataset.WindowCenter = round(dataset.WindowCenter * factor)
    dataset.WindowWidth = round(dataset.WindowWidth * factor)
    dataset.save_as(scratch / "large.dcm")
    return scratch / "large.dcm"
