"""`radassist export`."""

from typing import Any


def register(subparsers: Any) -> None:
    pass
