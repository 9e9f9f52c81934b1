"""One page of the settings: a widget for each field of a table in the settings file."""

from typing import Any

import msgspec
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from radassist.errors import RadAssistError
from radassist.exchange.network.servers import Table, WebServer

TEXTS = {
    "name": ("Name", ""),
    "url": ("URL", "https://pacs.example.org/dicom-web"),
    "host": ("Host", "Name or IP address"),
    "ae_title": ("AE title", ""),
    "user": ("User", "None"),
    "watch_folder": ("Watched folder", "None"),
    "callers": ("Allowed callers", "PACS@10.0.0.5, ROOM1@10.0.0.17"),
    "sending_facility": ("Sending facility", "MSH-4"),
    "receiving_application": ("Receiving application", "MSH-5"),
    "receiving_facility": ("Receiving facility", "MSH-6"),
    "ca_file": ("Trusted authorities", "Optional PEM file"),
    "certificate_file": ("Our certificate", "Optional PEM file"),
    "key_file": ("Our private key", "Optional PEM file"),
}
NUMBERS = {
    "port": ("Port", 65535, 0),
    "timeout": ("Timeout, seconds", 600, 1),
    "priors": ("Earlier studies to fetch", 10, 0),
    "cache_gb": ("Image cache, GB", 1e6, 2),
}
CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "retrieve": (
        "Retrieve by",
        {"C-GET": "get", "C-MOVE, to our receiver": "move", "Never: only send to it": "none"},
    ),
    "send": (
        "Send signed reports",
        {"No": (), "As SR": ("sr",), "As PDF": ("dicom-pdf",), "As both": ("dicom-pdf", "sr")},
    ),
}
ORDER = (
    *("name", "url", "host", "port", "ae_title", "user", "callers", "retrieve", "send"),
    *("sending_facility", "receiving_application", "receiving_facility"),
    *("priors", "cache_gb", "watch_folder", "timeout", "tls"),
    *("ca_file", "certificate_file", "key_file"),
)


class Form(QWidget):
    def __init__(self, kind: type[Table], title: str, saved: Table | None, *, locked: bool) -> None:
        super().__init__()
        self.kind, self.title = kind, title
        self.fields: dict[str, QWidget] = {}
        self.password = QLineEdit(self, echoMode=QLineEdit.EchoMode.Password)
        self.password.hide()
        layout = QFormLayout(self)
        defaults = {f.name: None if f.required else f.default for f in msgspec.structs.fields(kind)}
        for name in filter(defaults.__contains__, ORDER):
            label, self.fields[name] = _field(name, getattr(saved, name, defaults[name]))
            # The outbox knows a server by its name.
            self.fields[name].setEnabled(not locked and not (saved and name == "name"))
            layout.addRow(label, self.fields[name])
            if kind is WebServer and name == "user":
                self.password.setPlaceholderText("Kept in the system keyring")
                self.password.show()
                layout.addRow("Password", self.password)

    def table(self, **more: object) -> Any:
        values = {name: _value(name, widget) for name, widget in self.fields.items()}
        try:
            return msgspec.convert(msgspec.to_builtins(values | more), self.kind)
        except msgspec.ValidationError as error:
            raise RadAssistError(f"{values.get('name') or self.title}: {error}.") from error


def _field(name: str, value: Any) -> tuple[str, QWidget]:
    if name in NUMBERS:
        label, highest, decimals = NUMBERS[name]
        number = QDoubleSpinBox(decimals=decimals, minimum=int(name == "port"), maximum=highest)
        number.setValue(104 if value is None else value)
        return label, number
    if name in CHOICES:
        label, options = CHOICES[name]
        choice = QComboBox()
        choice.addItems(list(options))
        value = tuple(sorted(set(value))) if name == "send" else value
        choice.setCurrentIndex(list(options.values()).index(value))
        return label, choice
    if name == "tls":
        box = QCheckBox()
        box.setChecked(value)
        return "Use TLS", box
    if name == "callers":
        value = ", ".join(f"{caller.ae_title}@{caller.host}" for caller in value or ())
    label, hint = TEXTS[name]
    return label, QLineEdit(value or "", placeholderText=hint)


def _value(name: str, widget: QWidget) -> object:
    if isinstance(widget, QDoubleSpinBox):
        return widget.value() if widget.decimals() else int(widget.value())
    if isinstance(widget, QComboBox):
        return CHOICES[name][1][widget.currentText()]
    if isinstance(widget, QCheckBox):
        return widget.isChecked()
    assert isinstance(widget, QLineEdit)
    if name == "callers":
        callers = (caller.rpartition("@") for caller in widget.text().split(",") if caller.strip())
        return [{"ae_title": title.strip(), "host": host.strip()} for title, _, host in callers]
    return widget.text().strip()
