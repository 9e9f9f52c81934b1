"""Setting up the servers, and testing one before it is saved."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QMenu, QPushButton, QSplitter, QStackedWidget, QWidget

from radassist.exchange.network.configuration import (
    administrators_file,
    load_network,
    save_network,
)
from radassist.exchange.network.servers import (
    DicomServer,
    Hl7Server,
    Network,
    Receiver,
    Server,
    Table,
    WebServer,
)
from radassist.ui.pacs.dialogs import Dialog, button
from radassist.ui.pacs.forms import Form
from radassist.ui.widgets import Bar, Notice, stack
from radassist.workflow.pacs.background import load_and_route
from radassist.workflow.pacs.checks import check_server
from radassist.workflow.pacs.link import Link

TITLES: dict[type[Table], str] = {
    DicomServer: "PACS by DICOM",
    WebServer: "PACS by DICOMweb",
    Hl7Server: "RIS by HL7",
    Receiver: "Receiver",
}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, link: Link) -> None:
        network, self._administrators = load_network(), administrators_file()
        super().__init__(parent, "PACS settings")
        self._link = link
        self.forms: list[Form] = []
        self.list, self._pages = QListWidget(), QStackedWidget()
        self.list.setAccessibleName("Servers")
        self.add = QPushButton("&Add", autoDefault=False)
        self.add.setMenu(kinds := QMenu(self))
        for kind, title in TITLES.items():
            kinds.addAction(title, partial(self.add_page, kind, None))
        self.remove = self.action("&Remove", self._remove)
        self.test = self.action("&Test", self._test)
        self.save = self.action("&Save", self._save)
        self.save.setObjectName("primary")
        self._lay_out()
        self.list.currentRowChanged.connect(self._show_page)
        for table in (network, *network.servers, *filter(None, [network.receiver])):
            self.add_page(type(table), table)
        self.list.setCurrentRow(0)

    def add_page(self, kind: type[Table], saved: Table | None = None) -> Form:
        form = next((form for form in self.forms if form.kind is kind is Receiver), None)
        if form is None:
            title = TITLES.get(kind, "This workstation")
            form = Form(kind, title, saved, locked=bool(self._administrators))
            self.forms.append(form)
            self._pages.addWidget(form)
            self.list.addItem(f"{saved.name}\n{title}" if isinstance(saved, Server) else title)
        self.list.setCurrentRow(self.forms.index(form))
        return form

    def _lay_out(self) -> None:
        self.resize(780, 480)
        notice = Notice()
        if self._administrators:
            notice.say([f"Your administrator sets up the servers, in {self._administrators}."])
            self.add.setEnabled(False)
        panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        panes.addWidget(self.list)
        panes.addWidget(self._pages)
        panes.setSizes([200, 580])
        bar = Bar("bar")
        closing = self.test, button("Cancel", self.close), self.save
        bar.fill(self.add, self.remove, self.status, *closing, stretch=self.status)
        stack(self, notice, panes, bar, stretch=panes)

    def _show_page(self, row: int) -> None:
        form = self.forms[row]
        self._pages.setCurrentWidget(form)
        self.remove.setEnabled(row > 0 and not self._administrators)
        self.test.setEnabled(issubclass(form.kind, Server))
        self.status.clear()

    def _remove(self) -> None:
        row = self.list.currentRow()
        self.list.setCurrentRow(0)
        self.list.takeItem(row)
        self.forms.pop(row).deleteLater()

    def _test(self) -> None:
        form = self.forms[self.list.currentRow()]
        server, title, password = form.table(), self.forms[0].table().ae_title, form.password.text()
        self.status.setText(f"Testing {server.name}…")
        self._link.run(
            lambda _: check_server(server, title, password).message,
            self.status.setText,
            self.status.setText,
            alive=self.alive,
        )

    def _save(self) -> None:
        tables = {kind: [f.table() for f in self.forms if f.kind is kind] for kind in TITLES}
        network: Network = self.forms[0].table(
            dicom=tables[DicomServer],
            dicomweb=tables[WebServer],
            hl7=tables[Hl7Server],
            receiver=next(iter(tables[Receiver]), None),
        )
        for form in self.forms:
            if password := form.password.text():
                from radassist.exchange.network.passwords import store_password

                store_password(form.table(), password)
        if not self._administrators:
            save_network(network)
            load_and_route(self._link.records)
        self.close()
