"""The commands that talk to other systems."""

from typing import Any


def register(subparsers: Any) -> None:
    pass
