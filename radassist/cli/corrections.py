"""The commands that move signed reports in and out."""

from typing import Any


def register(subparsers: Any) -> None:
    pass
