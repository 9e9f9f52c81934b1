"""`finetune` as a process of its own, so that the app never loads torch and can stop it at once."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from radassist.errors import RadAssistError
from radassist.learning.finetuning.messages import Outcome, Progress
from radassist.locations import PACKAGE

NICENESS = 10
"""Reading comes first."""
COMPLAINT = "radassist: "


def command() -> list[str]:
    """The bundle is its own interpreter."""
    program = [] if getattr(sys, "frozen", False) else ["-m", "radassist"]
    return [sys.executable, *program, "finetune", "--json"]


class TuningProcess:
    def __init__(self, home: Path) -> None:
        try:
            self._errors = TemporaryFile()  # noqa: SIM115 - `follow` closes it.
            self._process = subprocess.Popen(
                command(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=PACKAGE.parent,  # So that `-m` finds this copy of the package.
                env=os.environ | {"RADASSIST_HOME": str(home.resolve())},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
                | getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise RadAssistError(f"Tuning could not start: {error}.") from error
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, NICENESS)

    def follow(self, report: Callable[[Progress], object]) -> Outcome:
        """Waits for the end. Raises if the run failed or was stopped."""
        outcome, decoder = None, msgspec.json.Decoder(Progress | Outcome)
        with self._errors, self._process as process:
            for line in process.stdout or ():
                with suppress(msgspec.DecodeError):  # A library may print something too.
                    if isinstance(message := decoder.decode(line), Outcome):
                        outcome = message
                    else:
                        report(message)
            process.wait()
            if outcome is None:
                raise RadAssistError(self._cause())
        return outcome

    def stop(self) -> None:
        """Nothing needs tidying: until its last step, a run writes only to its cache."""
        self._process.kill()

    def _cause(self) -> str:
        self._errors.seek(0)
        last = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        if last.startswith(COMPLAINT):
            return last.removeprefix(COMPLAINT)
        return f"Tuning stopped unexpectedly (status {self._process.returncode}). {last}".strip()
