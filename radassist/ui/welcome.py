"""What the window shows while no study is open."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout

from radassist.locations import shipped
from radassist.ui.widgets import Label


class Welcome(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("welcome")
        icon = QLabel()
        icon.setPixmap(QIcon(str(shipped("resources") / "icon.svg")).pixmap(88))
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addStretch(3)
        for label in (
            icon,
            Label("Drop images, a folder or a ZIP here", style="patient"),
            Label("or choose a study from the worklist", style="muted"),
            Label("Ctrl+O  files      Ctrl+Shift+O  folder      F1  shortcuts", style="muted"),
        ):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        column.addStretch(4)
        notice = Label("RadAssist is a research tool, not a medical device.", style="footnote")
        column.addWidget(notice, alignment=Qt.AlignmentFlag.AlignCenter)
