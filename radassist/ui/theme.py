"""A dark theme for a dark room. Amber and blue stay apart for colour-blind readers."""

from enum import StrEnum
from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from radassist.locations import shipped


class Colour(StrEnum):
    PAGE = "#101419"
    PANEL = "#161b22"
    RAISED = "#212832"
    LINE = "#272f3a"
    EDGE = "#3b4655"
    SELECTED = "#28405e"
    PRIMARY = "#1f5fa8"
    TEXT = "#d7dde5"
    MUTED = "#8f9aa8"
    DISABLED = "#5b6675"
    ACCENT = "#6cb6ff"
    ABNORMAL = "#f5c26b"
    ABNORMAL_FILL = "#382c14"
    QUESTION = "#9ccdff"
    QUESTION_FILL = "#152a42"


def apply_theme(application: QApplication) -> None:
    resources = shipped("resources")
    application.setStyle("Fusion")
    palette = QPalette(QColor(Colour.RAISED), QColor(Colour.PANEL))
    role = QPalette.ColorRole
    for colour, roles in {
        Colour.TEXT: (role.Text, role.WindowText, role.ButtonText, role.HighlightedText),
        Colour.MUTED: (role.PlaceholderText,),
        Colour.PAGE: (role.Base,),
        Colour.PRIMARY: (role.Highlight,),
        Colour.ACCENT: (role.Link,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(Colour.DISABLED))
    application.setPalette(palette)
    sheet = Template((resources / "theme.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(Colour.__members__, FOLDER=resources.as_posix()))
    application.setWindowIcon(QIcon(str(resources / "icon.svg")))
