"""How the report pane answers a key, a set finding and a signature."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import Figure, median_seconds
from radassist.imaging.sample import sample_radiograph
from radassist.records.store import Records
from radassist.ui.app import open_window
from radassist.ui.theme import apply_theme


def measure(scratch: Path) -> Iterator[Figure]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication(["RadAssist"])
    apply_theme(application)
    window = open_window(Records(), [sample_radiograph()])
    window.resize(1366, 768)
    workstation, editor = window.workstation, window.report.editor
    workstation.services.update_settings(completion=False)

    def settle() -> None:
        application.processEvents()
        while workstation.reading is None or workstation.busy:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    settle()
    reading = workstation.reading
    assert reading
    letters = itertools.cycle("Patchy opacity at the left base may be infection. ")
    states = itertools.cycle([True, False])

    def type_letter() -> None:
        QTest.keyClicks(editor, next(letters))
        application.processEvents()

    def toggle() -> None:
        reading.writing.set_state("scoliosis", present=next(states))
        settle()

    yield Figure("Key to painted report", 1000 * median_seconds(type_letter, 100), "ms", "16 ms")
    yield Figure("Set a finding to rewritten report", 1000 * median_seconds(toggle, 10), "ms")
    yield Figure("Checks before signing", 1000 * median_seconds(lambda: reading.open_items), "ms")
    editor.insertPlainText("".join(f"\nA nodule of {n} mm in the left lung." for n in range(200)))
    yield Figure("Key, with 200 more sentences", 1000 * median_seconds(type_letter, 20), "ms")
    window.close()
