"""The diagnostic log: what went wrong and where in the code, and never in whose words.

Any message may hold a name, a path or report text, so none is written: no filter could be trusted
to find them all.
"""

import faulthandler
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from radassist import __version__
from radassist.errors import RadAssistError

LOG = "diagnostics.log"
LARGEST_LOG = 1_000_000
"""In bytes. At the next start a longer one becomes `diagnostics.old`."""

log = logging.getLogger(__name__)


class _PlacesOnly(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [
            f"{self.formatTime(record)} {__version__} {record.levelname}"
            f" at {record.pathname}:{record.lineno}"
        ]
        if error := record.exc_info[1] if record.exc_info else getattr(record, "error", None):
            lines += places_of(error)
        return "\n".join(lines)


def places_of(error: BaseException) -> list[str]:
    """The type and the frames of the error, and of each that led to it."""
    lines: list[str] = []
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        lines.append(type(link).__qualname__)
        frames = traceback.extract_tb(link.__traceback__)
        lines += [f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        link = link.__cause__ or link.__context__
    return lines


def explain(error: BaseException) -> str:
    """For the screen. An error that was not meant for users is logged too."""
    if isinstance(error, RadAssistError):
        return str(error)
    # Not as `exc_info`, whose message the handlers of an embedding program would print.
    log.error("\n".join(places_of(error)), extra={"error": error})
    return f"Unexpected {type(error).__name__}: {error}"


def keep_log(folder: Path, tell: Callable[[str], object]) -> None:
    """Take over this process's logging, warnings, crashes and uncaught exceptions.

    `tell` gets the explanation of an uncaught exception, on the thread that raised it.
    """
    path = folder / LOG
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):  # A full disk costs the log, not the app.
        if path.exists() and path.stat().st_size > LARGEST_LOG:
            path.replace(path.with_suffix(".old"))
        path.touch(mode=0o600)
        handler = file = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        faulthandler.enable(file.stream or sys.stderr)
    handler.setFormatter(_PlacesOnly())
    # A handler that cannot write would otherwise print the message on standard error.
    logging.raiseExceptions = False
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)

    def warned(message: Warning | str, _: type[Warning], file: str, line: int, *__: object) -> None:
        extra = {"error": message} if isinstance(message, Warning) else None
        log.handle(log.makeRecord(log.name, logging.WARNING, file, line, "", (), None, extra=extra))

    def uncaught(error: BaseException | None) -> None:
        if error is not None:
            tell(explain(error))

    warnings.showwarning = warned  # type: ignore[assignment]
    sys.excepthook = lambda _, error, __: uncaught(error)
    threading.excepthook = lambda raised: uncaught(raised.exc_value)
    sys.unraisablehook = lambda raised: raised.exc_value and explain(raised.exc_value)
