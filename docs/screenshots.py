"""Writes docs/images/window.png: the real window and the shipped model on the demo image.

Run it with `python docs/screenshots.py`.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from radassist.imaging.sample import sample_radiograph
from radassist.language.slots import Role
from radassist.records.store import Records
from radassist.ui.app import open_window
from radassist.ui.theme import apply_theme


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5", LOGNAME="demo")
    application = QApplication([])
    apply_theme(application)
    with TemporaryDirectory() as folder:
        os.environ["RADASSIST_HOME"] = folder
        window = open_window(Records(), [sample_radiograph()])
        window.resize(1440, 900)
        workstation = window.workstation
        while workstation.busy or workstation.worklist.searching:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        shown = min(
            workstation.reading.passages, key=lambda passage: passage.role is not Role.ASSERT
        )
        window.report.editor.setFocus()
        window.report.editor.go_to(shown.end)
        QTest.qWait(200)
        window.grab().save(str(Path(__file__).parent / "images" / "window.png"))
        window.close()


if __name__ == "__main__":
    main()
