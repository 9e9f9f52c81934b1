"""Starting the app, or handing over to the copy that is running. Light, so that both are quick."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QLockFile

from radassist.drafting.devices import Device
from radassist.errors import RadAssistError
from radassist.locations import home
from radassist.workflow.diagnostics import explain
from radassist.workflow.handover import Inbox, Request

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


class StartError(RadAssistError):
    """No window has opened, so none has said why."""


def launch(
    paths: Sequence[Path], model: Path | None, accession: str | None, device: Device
) -> int | None:
    """The window's exit status, or None when a running window has taken the request.

    Two windows on one set of records would overwrite each other's unsigned text.
    """
    folder = home()
    with _starting():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    request = Request(tuple(os.fsencode(path.absolute()) for path in paths), accession)
    path = folder / "window.lock"
    lock = QLockFile(str(path))
    # The lock of a process that has died is taken over; that of a live one never is.
    lock.setStaleLockTime(0)
    if not lock.tryLock(0):
        if lock.error() is not QLockFile.LockError.LockFailedError:
            raise StartError(f"Could not write to {folder}. Is the disk full?")
        if model:
            raise RadAssistError("RadAssist is already running. Close it to use another model.")
        if device is not Device.AUTO:
            raise RadAssistError("RadAssist is already running. Close it to use another device.")
        if Inbox(folder).send(request, window_is_gone=lambda: lock.tryLock(0)):
            return None
    try:
        with _starting():
            path.chmod(0o600)
            if not has_display():
                raise StartError("There is no display to open a window on. Try 'radassist draft'.")
            from radassist.ui.app import run

            return run(request, model, device)
    finally:
        lock.unlock()


def has_display() -> bool:
    """Without one, Qt aborts the process."""
    return sys.platform != "linux" or any(map(os.environ.get, DISPLAY_VARIABLES))


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartError(str(error)) from error
    except Exception as error:
        raise StartError(explain(error)) from error
