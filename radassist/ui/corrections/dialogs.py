"""What the menu can open, imported by name so that a bundler finds it."""

from radassist.ui.corrections.acceptance import AcceptancePage
from radassist.ui.corrections.deleting import DeleteDialog
from radassist.ui.corrections.entry import EntryDialog
from radassist.ui.corrections.transfers import (
    BackupDialog,
    ExportDialog,
    ImportDialog,
    RestoreDialog,
)

__all__ = [
    "AcceptancePage",
    "BackupDialog",
    "DeleteDialog",
    "EntryDialog",
    "ExportDialog",
    "ImportDialog",
    "RestoreDialog",
]
