"""JSON files that state their `format`."""

from pathlib import Path
from typing import TypeVar

import msgspec

from radassist.errors import RadAssistError

Stored = TypeVar("Stored")


class _Versioned(msgspec.Struct):
    format: int = 1


def read_versioned(path: Path, kind: type[Stored], newest: int) -> Stored:
    """The format is read first, since a newer one may have any other fields."""
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format > newest:
            raise RadAssistError(f"{path} needs a newer release of RadAssist.")
        return msgspec.json.decode(content, type=kind)
    except (OSError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"Cannot read {path}: {error}.") from error
