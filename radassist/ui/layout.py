"""Remembering the window's place, its panes' sizes and the worklist's order."""

from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QMainWindow, QSplitter

from radassist.errors import RadAssistError
from radassist.records.private_files import write_private_file
from radassist.records.worklist import Order

LAYOUT = "layout.json"


class Layout(msgspec.Struct, frozen=True, kw_only=True):
    version: int = 1
    geometry: bytes = b""
    splitters: dict[str, bytes] = msgspec.field(default_factory=dict)
    worklist_shown: bool = True
    order: Order = Order.PRIORITY

    def apply(self, window: QMainWindow) -> None:
        window.restoreGeometry(self.geometry)
        for name, splitter in _splitters(window).items():
            splitter.restoreState(self.splitters.get(name, b""))


def load_layout(folder: Path) -> Layout:
    """A layout is not worth a message: without one, the window opens as it first did."""
    try:
        return msgspec.json.decode((folder / LAYOUT).read_bytes(), type=Layout)
    except (OSError, msgspec.MsgspecError):
        return Layout()


def save_layout(folder: Path, window: QMainWindow, *, worklist_shown: bool, order: Order) -> None:
    layout = Layout(
        geometry=bytes(window.saveGeometry().data()),
        splitters={name: bytes(s.saveState().data()) for name, s in _splitters(window).items()},
        worklist_shown=worklist_shown,
        order=order,
    )
    with suppress(RadAssistError):
        write_private_file(folder / LAYOUT, msgspec.json.encode(layout))


def _splitters(window: QMainWindow) -> dict[str, QSplitter]:
    found = window.findChildren(QSplitter)
    return {splitter.objectName(): splitter for splitter in found if splitter.objectName()}
