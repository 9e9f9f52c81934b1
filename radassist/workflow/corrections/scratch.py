"""Working files that may hold any patient's data. Deleting a patient removes them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from radassist.errors import RadAssistError
from radassist.records.store import Records

CACHE = "cache"


@contextmanager
def scratch_folder(records: Records) -> Iterator[Path]:
    """Not among the system's temporary files, where a crash would leave it for good."""
    with sole_maintainer(records):
        (records.folder / CACHE).mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=records.folder / CACHE) as folder:
            yield Path(folder)


@contextmanager
def sole_maintainer(records: Records) -> Iterator[None]:
    with holding(records.folder / "records.lock", "A backup, a restore or a deletion is running."):
        yield


@contextmanager
def holding(lock: Path, objection: str) -> Iterator[None]:
    try:
        with FileLock(lock, timeout=0, mode=0o600):
            yield
    except Timeout as error:
        raise RadAssistError(f"{objection} Try again when it has ended.") from error
