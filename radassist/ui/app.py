"""Starting the app."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from radassist.errors import RadAssistError
from radassist.records.store import Records
from radassist.ui.main_window import MainWindow
from radassist.ui.theme import apply_theme
from radassist.workflow.services import Services
from radassist.workflow.workstation import Workstation


class MainThread(QObject):
    """Makes the workers' calls from Qt's event loop."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], None]) -> None:
        self._posted.emit(call)

    def _call(self, call: Callable[[], None]) -> None:
        call()


def open_window(records: Records, paths: list[Path], model: Path | None = None) -> MainWindow:
    """Returns at once: the studies, their images and the draft arrive as they are ready."""
    workstation = Workstation(Services(records, model, MainThread().post))
    window = MainWindow(workstation)
    window.show()
    workstation.open_paths(paths)
    return window


def run(paths: list[Path], model: Path | None) -> int:
    records = Records()
    with _only_copy(records.folder):
        application = QApplication(["RadAssist"])
        apply_theme(application)
        # Python's own handler would not run until Qt's loop next called into Python.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        window = open_window(records, paths, model)
        status = application.exec()
        del window
    return status


@contextmanager
def _only_copy(folder: Path) -> Iterator[None]:
    """Two windows on one set of records would overwrite each other's unsigned text."""
    path = folder / "window.lock"
    lock = QLockFile(str(path))
    # The lock of a process that has died is taken over; that of a live one never is.
    lock.setStaleLockTime(0)
    if not lock.tryLock(0):
        if lock.error() is QLockFile.LockError.LockFailedError:
            raise RadAssistError("RadAssist is already running. Open the study from its File menu.")
        raise RadAssistError(f"Could not write to {folder}. Is the disk full?")
    path.chmod(0o600)
    try:
        yield
    finally:
        lock.unlock()
