"""The real window, drawn offscreen at 1920 x 1080, on uncompressed 3000 x 3000 images."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from benchmarks.crowd import fill_worklist
from benchmarks.timing import Figure, median_seconds
from radassist.locations import home
from radassist.records.store import Records
from radassist.records.worklist import Order
from radassist.ui.app import keep_responsive, open_window
from radassist.ui.main_window import MainWindow
from radassist.ui.theme import apply_theme
from tests.dicom_files import chest, write_dicom

SIDE = 3000
STUDIES = 10
"""More than the image cache holds, so that each is loaded again when its turn comes."""
READINGS = 200
CROWD = 50_000
SCREEN = (1920, 1080)
LOOK_SECONDS = 0.2

# The command itself, which prints the times when it paints the image and when it has the draft.
WATCHED = f"""
import os, sys, time
from radassist.cli.main import main
from radassist.ui import app

def open_window(*arguments, original=app.open_window):
    window = original(*arguments)
    window.resize{SCREEN}
    times = {{}}
    def note(what, happened):
        if happened:
            times.setdefault(what, time.time())
        if len(times) == 2:
            print(times["image"], times["draft"], flush=True)
            os._exit(0)
    def watch(reading):
        reading.mark_viewed = lambda _: note("image", True)
        reading.state_changed.connect(lambda: note("draft", reading.draft))
    window.workstation.reading_changed.connect(watch)
    return window

app.open_window = open_window
main()
"""


def measure(scratch: Path) -> Iterator[Figure]:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_LOGGING_RULES="default.warning=false")
    paths = write_studies(scratch)
    starts = [cold_start(paths[0], scratch / f"home-{number}") for number in range(3)]
    image, draft = map(statistics.median, zip(*starts, strict=True))
    yield Figure("Start to first image", image, "s", "2 s")
    yield Figure("Start to first draft, loading the model too", draft, "s")

    keep_responsive()
    apply_theme(QApplication([]))
    window = open_window(Records(), paths)
    window.workstation.backlog.stop()
    window.resize(*SCREEN)
    wait(lambda: not window.workstation.busy and len(window.workstation.worklist) == STUDIES)
    window.menus.complete()
    drafts = [read_next(window)[1] for _ in range(STUDIES - 1)]
    yield Figure("Image to draft", statistics.median(drafts), "s", "0.5 s")

    early = peak_megabytes()
    turns = [sum(read_next(window)) * 1000 for _ in range(READINGS)]
    yield Figure("Next study, loaded and drafted ahead", statistics.median(turns), "ms", "100 ms")
    yield Figure(f"Next study, slowest of {READINGS}", max(turns), "ms")
    yield Figure(f"Window's peak memory after {STUDIES} studies", early, "MB")
    yield Figure(f"Window's peak memory after {READINGS} more", peak_megabytes(), "MB", "800 MB")
    yield from crowded(window)
    window.close()


def crowded(window: MainWindow) -> Iterator[Figure]:
    fill_worklist(home(), CROWD)
    pane, worklist, name = window.studies, window.workstation.worklist, f"Worklist of {CROWD:,}"

    def shown(change: Callable[[], object]) -> float:
        start = time.perf_counter()
        change()
        wait(lambda: not worklist.searching)
        pane.repaint()
        return (time.perf_counter() - start) * 1000

    yield Figure(f"{name}: list", shown(worklist.refresh), "ms")
    orders = [shown(partial(pane.set_order, order)) for order in reversed(Order)]
    yield Figure(f"{name}: slowest sort", max(orders), "ms")
    keys = [shown(partial(pane.search.insert, key)) for key in "x049999"]
    yield Figure(f"{name}: search, slowest key", max(keys), "ms")
    shown(pane.search.clear)
    bar = pane.table.verticalScrollBar()
    jump = median_seconds(lambda: shown(lambda: bar.setValue(bar.value() + CROWD // 10)))
    yield Figure(f"{name}: scroll to a far page", jump * 1000, "ms")
    step = median_seconds(window.workstation.refresh)
    yield Figure(f"{name}: the window's check each second", step * 1000, "ms")


def write_studies(folder: Path) -> list[Path]:
    grey = Image.fromarray(chest(1)).resize((SIDE, SIDE))
    pixels = np.asarray(grey, np.uint16) << 4
    return [
        write_dicom(folder / f"{number}.dcm", pixels, BitsStored=12, PatientID=str(number))
        for number in range(STUDIES)
    ]


def cold_start(path: Path, state: Path) -> tuple[float, float]:
    start = time.time()
    environment = os.environ | {"RADASSIST_HOME": str(state)}
    printed = subprocess.check_output([sys.executable, "-c", WATCHED, path], env=environment)
    image, draft = (float(word) - start for word in printed.split())
    return image, draft


def read_next(window: MainWindow) -> tuple[float, float]:
    """The seconds until the image is painted, and from then until the draft is."""
    workstation = window.workstation
    here = workstation.worklist.position(workstation.reading.study.key)
    key = workstation.worklist.row((here + 1) % STUDIES).study.key
    # The reader looks at the open study while the next one is made ready.
    workstation.services.images.preload(workstation.records.study(key))
    looked = time.perf_counter() + LOOK_SECONDS
    wait(lambda: time.perf_counter() > looked)
    start = time.perf_counter()
    workstation.read(key)
    reading = workstation.reading
    wait(lambda: 0 in reading.manuscript.work.viewed)
    painted = time.perf_counter()
    wait(lambda: reading.draft is not None and not reading.drafting)
    return painted - start, time.perf_counter() - painted


def wait(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.001)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    QApplication.processEvents()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
