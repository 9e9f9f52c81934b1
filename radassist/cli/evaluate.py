"""`radassist evaluate`."""

from typing import Any


def register(subparsers: Any) -> None:
    pass
