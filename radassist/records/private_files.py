"""Files that only their owner can read, and that are never left half written."""

import os
import tempfile
from pathlib import Path

from radassist.errors import RadAssistError


def write_private_file(path: Path, content: bytes) -> None:
    """On disk when this returns. After a failure, what the path held before is still there."""
    try:
        make_private_folder(path.parent)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        _sync_folder(path.parent)
    except OSError as error:
        raise RadAssistError(f"Could not write {path}: {error.strerror}.") from error


def make_private_folder(folder: Path) -> None:
    """With its missing parents, which `Path.mkdir` would leave open to all."""
    if not folder.parent.exists() and folder.parent != folder:
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def _sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
