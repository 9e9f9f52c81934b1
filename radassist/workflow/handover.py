"""How a second `radassist` asks the running window to open something.

A request and its answer are files in a folder that only the owner can enter. Nothing listens on a
port or a socket.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from radassist.errors import RadAssistError
from radassist.records.private_files import write_private_file

PATIENCE_SECONDS = 20.0
SECONDS_BETWEEN_LOOKS = 0.02


class Request(msgspec.Struct, frozen=True):
    paths: tuple[bytes, ...] = ()
    """Absolute, and as the file system spells them, which need not be UTF-8."""
    accession: str | None = None


class Inbox:
    def __init__(self, home: Path) -> None:
        self.folder = home / "inbox"

    def send(self, request: Request, window_is_gone: Callable[[], bool]) -> bool:
        """Waits for the window's answer, and raises its objection. False if it closes first."""
        asked = self.folder / f"{time.time_ns()}-{secrets.token_hex(4)}.request"
        answer = asked.with_suffix(".answer")
        write_private_file(asked, msgspec.json.encode(request))
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            while not answer.exists():
                if window_is_gone():
                    return False
                if time.monotonic() > deadline:
                    raise RadAssistError("RadAssist is already running, but does not answer.")
                time.sleep(SECONDS_BETWEEN_LOOKS)
            if objection := answer.read_text(encoding="utf-8"):
                raise RadAssistError(objection)
            return True
        finally:
            asked.unlink(missing_ok=True)
            answer.unlink(missing_ok=True)

    def serve(self, fulfil: Callable[[Request], object]) -> None:
        """Answer what is waiting, oldest first."""
        for path in sorted(self.folder.glob("*")):
            # Its sender may have given up and taken it away; a full disk leaves it unanswered.
            with suppress(OSError, RadAssistError):
                if time.time() - path.stat().st_mtime > PATIENCE_SECONDS:
                    # Left by a sender that was killed. It must not change the patient now.
                    path.unlink()
                elif path.suffix == ".request":
                    self._answer(path, fulfil)

    def _answer(self, path: Path, fulfil: Callable[[Request], object]) -> None:
        content, objection = path.read_bytes(), ""
        path.unlink()
        try:
            fulfil(msgspec.json.decode(content, type=Request))
        except (RadAssistError, msgspec.MsgspecError) as error:
            objection = str(error)
        write_private_file(path.with_suffix(".answer"), objection.encode(errors="backslashreplace"))
