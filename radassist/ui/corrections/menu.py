"""The entries of the Learning menu. The dialogs are loaded when one is first asked for."""

from functools import partial

from PySide6.QtWidgets import QMainWindow, QMenu

from radassist.workflow.workstation import Workstation

GROUPS = (
    {"&Acceptance of drafts…": "AcceptancePage", "&Corrections to this report…": "EntryDialog"},
    {"&Import reports…": "ImportDialog", "&Export for training…": "ExportDialog"},
    {
        "&Back up…": "BackupDialog",
        "&Restore…": "RestoreDialog",
        "&Delete a patient…": "DeleteDialog",
    },
)


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    def show(name: str) -> None:
        from radassist.ui.corrections import dialogs

        with workstation.reporting_problems():
            getattr(dialogs, name)(window, workstation).show()

    for group in GROUPS:
        menu.addSeparator()
        for text, name in group.items():
            menu.addAction(text, partial(show, name))
