"""The settings, which apply when they are saved."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from radassist.errors import RadAssistError
from radassist.language.slots import Style
from radassist.records.settings import INTERFACE_PERCENTS, Overlay
from radassist.ui.report.commands import STYLES
from radassist.ui.settings.macros import MacroEditor
from radassist.ui.widgets import Label, Notice, TransientDialog
from radassist.workflow.services import Services

Button = QDialogButtonBox.StandardButton
DRAFTERS = {
    "": "The model's default",
    "coattention": "Co-attention",
    "kerp": "KERP: retrieve and paraphrase",
    "transformer": "Transformer",
}


class SettingsDialog(TransientDialog):
    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent, "RadAssist settings")
        self._services = services
        now = services.settings
        self.reader = QLineEdit(now.reader)
        self.reader.setPlaceholderText(structs.replace(now, reader="").reader_name)
        drafters = {name: DRAFTERS.get(name, name) for name in ("", *services.drafters())}
        if now.drafter not in drafters:
            drafters[now.drafter] = f"{now.drafter} (not in this model, so its default)"
        self.drafter = _choice(drafters, now.drafter)
        self.report_style = _choice(STYLES, now.style)
        self.completion = _box("Suggest the rest of a sentence in grey", now.completion)
        self.hide_draft = _box("Hide the draft until I have looked", now.hide_draft)
        self.next_after_signing = _box("Open the next study after signing", now.next_after_signing)
        self.overlay = _choice({each: each.capitalize() for each in Overlay}, now.overlay)
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setRange(10, 100)
        self.opacity.setValue(round(now.overlay_opacity * 100))
        self.interface = QSpinBox(suffix=" %", singleStep=25)
        self.interface.setRange(*INTERFACE_PERCENTS)
        self.interface.setValue(now.interface_percent)
        self.macros = MacroEditor(now.macros)
        self.normal_report = QPlainTextEdit(now.normal_report, tabChangesFocus=True)
        self.critical = QPlainTextEdit("\n".join(now.critical_results), tabChangesFocus=True)
        self.problem = Notice()
        self._lay_out()

    def accept(self) -> None:
        """The dialog stays, with what was typed, if that cannot be saved."""
        try:
            self._services.update_settings(**self._values())
        except RadAssistError as error:
            self.problem.say([str(error)])
        else:
            super().accept()

    def _values(self) -> dict[str, Any]:
        results = (line.strip() for line in self.critical.toPlainText().splitlines())
        return {
            "reader": self.reader.text().strip(),
            "drafter": self.drafter.currentData(),
            "style": Style(self.report_style.currentData()),
            "completion": self.completion.isChecked(),
            "hide_draft": self.hide_draft.isChecked(),
            "next_after_signing": self.next_after_signing.isChecked(),
            "overlay": Overlay(self.overlay.currentData()),
            "overlay_opacity": self.opacity.value() / 100,
            "interface_percent": self.interface.value(),
            "macros": self.macros.macros(),
            "normal_report": self.normal_report.toPlainText(),
            "critical_results": tuple(dict.fromkeys(filter(None, results))),
        }

    def _lay_out(self) -> None:
        general = QWidget()
        form = QFormLayout(general, verticalSpacing=10)
        form.addRow("&Name to sign with", self.reader)
        form.addRow("&Drafter", self.drafter)
        form.addRow("Report s&tyle", self.report_style)
        for box in (self.completion, self.hide_draft, self.next_after_signing):
            form.addRow("", box)
        form.addRow("&Overlay", self.overlay)
        form.addRow("Overlay o&pacity", self.opacity)
        form.addRow("Si&ze of text and controls", self.interface)
        form.addRow("", Label("A new size applies from the next start.", style="footnote"))

        self.tabs = QTabWidget()
        self.tabs.addTab(general, "Reading")
        self.tabs.addTab(self.macros, "Macros")
        normal = "The Normal report key puts this text in."
        self.tabs.addTab(_page(normal, self.normal_report), "Normal report")
        critical = "One a line. Signing a report that states one asks who was told, and when."
        self.tabs.addTab(_page(critical, self.critical), "Critical results")
        buttons = QDialogButtonBox(Button.Save | Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for widget in (self.tabs, self.problem, buttons):
            column.addWidget(widget)
        self.resize(620, 420)
        self.reader.setFocus()


def _choice(names: Mapping[Any, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, str(value))
    box.setCurrentText(names[chosen])
    return box


def _box(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box


def _page(explanation: str, field: QWidget) -> QWidget:
    field.setAccessibleName(explanation)
    page = QWidget()
    column = QVBoxLayout(page)
    column.addWidget(Label(explanation, style="muted", wrap=True))
    column.addWidget(field)
    return page
