"""The `radassist` command in a process of its own, which a test can type into and ask about.

Each line of standard input is typed into the report. An empty one only asks. The answer is a line
of JSON, which after typing comes a second later.
"""

import json
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

PATIENCE_SECONDS = 120


class Remote(subprocess.Popen):
    def __init__(self, *arguments):
        super().__init__(
            [sys.executable, "-m", __spec__.name, *arguments],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def type(self, words):
        print(words, file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())

    def wait_until(self, **expected):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not expected.items() <= (state := self.type("")).items():
            assert time.monotonic() < deadline, state
            time.sleep(0.1)

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)


def answer(window):
    reading = window.workstation.reading
    state = {
        "open": reading.study.accession if reading and not window.workstation.busy else None,
        "text": window.report.editor.toPlainText(),
        "not_saved": "" if window.not_saved.isHidden() else window.not_saved.label.text(),
    }
    print(json.dumps(state), flush=True)


def obey(window, words):
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QTextCursor
    from PySide6.QtTest import QTest

    if words:
        window.report.editor.moveCursor(QTextCursor.MoveOperation.End)
        QTest.keyClicks(window.report.editor, words)
    QTimer.singleShot(1000 if words else 0, partial(answer, window))


def main():
    from radassist.cli.main import main
    from radassist.ui import app

    def open_window(*arguments, original=app.open_window):
        window = original(*arguments)

        def listen():
            for line in sys.stdin:
                window.workstation.services.post(partial(obey, window, line.rstrip("\n")))

        threading.Thread(target=listen, daemon=True).start()
        return window

    app.open_window = open_window
    return main()


if __name__ == "__main__":
    sys.exit(main())
