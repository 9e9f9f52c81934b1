"""`radassist finetune` and `radassist models`."""

from typing import Any


def register(subparsers: Any) -> None:
    pass
