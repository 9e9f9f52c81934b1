"""How plain models tell their observers of a change."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Values = TypeVarTuple("Values")


class Event(Generic[*Values]):
    def __init__(self) -> None:
        self._observers: list[Callable[[*Values], object]] = []

    def connect(self, observer: Callable[[*Values], object]) -> None:
        self._observers.append(observer)

    def emit(self, *values: *Values) -> None:
        for observer in tuple(self._observers):
            observer(*values)

    def clear(self) -> None:
        self._observers.clear()
