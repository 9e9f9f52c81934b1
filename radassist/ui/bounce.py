"""Keeping a doubled key or click from signing the next patient's draft unseen."""

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject
from PySide6.QtWidgets import QPushButton, QWidget

DEAF_MS = 700
PRESSES = (
    QEvent.Type.Shortcut,
    QEvent.Type.KeyPress,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
)


class BounceGuard(QObject):
    """For a moment after `begin`, the button and the pane's signing keys do nothing."""

    def __init__(self, pane: QWidget, button: QPushButton) -> None:
        super().__init__(pane)
        self._deaf = QDeadlineTimer(0)
        signing = [a for a in pane.actions() if a.text().replace("&", "").startswith("Sign")]
        for control in (*signing, button):
            control.installEventFilter(self)

    def begin(self) -> None:
        self._deaf.setRemainingTime(DEAF_MS)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() in PRESSES and not self._deaf.hasExpired()
