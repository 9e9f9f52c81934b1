"""Saving edits within a second, and trying again until that works."""

from PySide6.QtCore import QTimer

from radassist.errors import RadAssistError
from radassist.ui.widgets import Notice
from radassist.workflow.workstation import Workstation

SAVE_DELAY_MS = 400


class Autosave:
    def __init__(self, workstation: Workstation, notice: Notice) -> None:
        self._workstation, self._notice = workstation, notice
        self._timer = QTimer(notice, singleShot=True, interval=SAVE_DELAY_MS)
        self._timer.timeout.connect(self.save)
        workstation.reading_changed.connect(lambda r: r.report_changed.connect(self._save_soon))
        workstation.closing.connect(self._timer.stop)

    def save(self) -> bool:
        try:
            self._workstation.save()
        except RadAssistError as error:
            self._notice.say([f"{error} Your text is still here; saving will be tried again."])
            self._save_soon()
            return False
        self._notice.say([])
        return True

    def _save_soon(self) -> None:
        # Not restarted by each key, or steady typing would never be saved.
        if not self._timer.isActive():
            self._timer.start()
