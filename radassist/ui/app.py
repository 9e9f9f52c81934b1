"""The running app."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QFileSystemWatcher,
    QObject,
    Qt,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from radassist.drafting.devices import Device
from radassist.errors import RadAssistError
from radassist.records.settings import load_settings
from radassist.records.store import Records
from radassist.ui.main_window import TICK_MS, MainWindow
from radassist.ui.theme import apply_theme
from radassist.workflow.diagnostics import keep_log
from radassist.workflow.handover import Inbox, Request
from radassist.workflow.services import Services
from radassist.workflow.workstation import Workstation

SWITCH_SECONDS = 0.001
"""How long a worker may keep the window from running Python. The default is a third of a frame."""

log = logging.getLogger(__name__)


class Application(QApplication):
    file_opened = Signal(object)
    """macOS hands over a double-clicked file as an event, and not as an argument."""

    def event(self, event: QEvent) -> bool:
        # It also repeats the arguments as such events.
        if isinstance(event, QFileOpenEvent) and event.file() not in sys.argv:
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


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


def open_window(
    records: Records,
    paths: Sequence[Path],
    model: Path | None = None,
    accession: str | None = None,
    device: Device = Device.AUTO,
) -> MainWindow:
    """Returns at once: the studies, their images and the draft arrive as they are ready."""
    window = MainWindow(Workstation(Services(records, model, MainThread().post, device)))
    window.show()
    if accession is None:
        window.workstation.open_paths(paths)
    else:
        with suppress(RadAssistError):  # The window says why.
            window.workstation.open_accession(accession)
    window.workstation.refresh()
    return window


def run(request: Request, model: Path | None, device: Device) -> int:
    keep_responsive()
    records = Records()
    if (percent := load_settings(records.folder).interface_percent) != 100:
        os.environ["QT_SCALE_FACTOR"] = str(percent / 100)
    application = Application(["RadAssist"])
    apply_theme(application)
    post = MainThread().post
    keep_log(
        records.folder,
        lambda problem: post(lambda: window.workstation.problems_found.emit([problem])),
    )
    qInstallMessageHandler(_log_qt_message)
    window = open_window(records, _paths(request), model, request.accession, device)
    for number in (signal.SIGINT, signal.SIGTERM):
        # Python runs this when Qt next calls into it, which the window's clock sees to.
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    watch_inbox(window)
    application.file_opened.connect(lambda path: window.workstation.open_paths([path]))
    # With no study yet, so that the first one need not wait for the model.
    warming = QTimer(window, singleShot=True)
    warming.timeout.connect(window.workstation.services.load_model_soon)
    window.workstation.closing.connect(warming.stop)
    warming.start(TICK_MS)
    return application.exec()


def keep_responsive() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full collection would otherwise walk every imported module, and drop frames.
    gc.freeze()


def watch_inbox(window: MainWindow) -> None:
    workstation = window.workstation
    inbox = Inbox(workstation.records.folder)

    def fulfil(request: Request) -> None:
        window.come_forward()
        if request.accession is not None:
            workstation.open_accession(request.accession)
        elif request.paths:
            workstation.open_paths(_paths(request))

    def serve() -> None:
        if not workstation.closed:
            inbox.serve(fulfil)

    with suppress(OSError):
        inbox.folder.mkdir(mode=0o700, exist_ok=True)
    QFileSystemWatcher([str(inbox.folder)], window).directoryChanged.connect(serve)
    # Some file systems report no changes.
    window.clock.timeout.connect(serve)


def _paths(request: Request) -> list[Path]:
    return [Path(os.fsdecode(path)) for path in request.paths]


def _log_qt_message(kind: QtMsgType, *_: object) -> None:
    """Qt's own handler would print the message, which may quote a path or a report."""
    if kind in (QtMsgType.QtCriticalMsg, QtMsgType.QtFatalMsg):
        log.error("Qt")
