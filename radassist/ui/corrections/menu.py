"""The entries of the Learning menu."""

from PySide6.QtWidgets import QMainWindow, QMenu

from radassist.workflow.workstation import Workstation


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    pass
