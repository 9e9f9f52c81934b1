"""What concerns all studies: the pending calls and the audit trail."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton

from radassist.ui.report.audit import AuditDialog
from radassist.ui.report.pending import PendingCallsDialog
from radassist.workflow.workstation import Workstation


def install(window: QMainWindow, workstation: Workstation, menu: QMenu) -> None:
    def show_calls() -> None:
        with workstation.reporting_problems():
            PendingCallsDialog(workstation, window).open()

    def show_audit() -> None:
        with workstation.reporting_problems():
            AuditDialog(workstation, window).open()

    def count_calls() -> None:
        with workstation.reporting_problems():
            count = len(workstation.records.reports.pending_calls())
            reminder.setText(f"{count} call{'s' * (count != 1)} pending")
            reminder.setVisible(count > 0)

    menu.addAction("Pending &calls", QKeySequence("Ctrl+Shift+K"), show_calls)
    menu.addAction("Audit &trail", show_audit)
    reminder = QPushButton()
    reminder.setObjectName("pending")
    reminder.clicked.connect(show_calls)
    window.statusBar().addPermanentWidget(reminder)
    workstation.signed.connect(lambda _: count_calls())
    # A deleted or restored study takes its calls with it.
    workstation.worklist.changed.connect(count_calls)
    count_calls()
