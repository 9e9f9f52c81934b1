"""Working the outbox."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from radassist.exchange.document import ReportDocument, document_of
from radassist.exchange.network.archive import open_archive
from radassist.exchange.network.connections import Refused, Unavailable
from radassist.exchange.network.mllp import send_message
from radassist.exchange.network.servers import Hl7Server, Network
from radassist.records.outbox import KEY_IMAGES, Entry, Outbox
from radassist.records.store import Records
from radassist.workflow.diagnostics import explain

if TYPE_CHECKING:
    from pydicom import Dataset


def send_due(
    records: Records, network: Network, *, wait: bool, stopped: Callable[[], bool] = bool
) -> None:
    """One process sends at a time. Without `wait`, the work is left to the one that is."""
    outbox = Outbox(records.database)
    down: set[str] = set()
    with suppress(Timeout), FileLock(records.folder / "outbox.lock", -1 if wait else 0, 0o600):
        while not stopped() and (entry := outbox.next_due(but_not_to=down)):
            if not outbox.begin(entry):
                continue
            try:
                _deliver(records, network, entry)
            except Exception as error:
                outbox.mark_unsent(entry, explain(error), try_again=not isinstance(error, Refused))
                if isinstance(error, Unavailable):
                    down.add(entry.server)
            else:
                outbox.mark_sent(entry)


def _deliver(records: Records, network: Network, entry: Entry) -> None:
    server = network.server(entry.server)
    if server is None or isinstance(server, Hl7Server) != (entry.format == "hl7"):
        raise Refused(f"{entry.server} is no longer set up.")
    document = document_of(records, entry.study.key, entry.number)
    if isinstance(server, Hl7Server):
        from radassist.exchange.formats.hl7 import Routing, oru_message

        routing = Routing(
            sending_facility=server.sending_facility,
            receiving_application=server.receiving_application,
            receiving_facility=server.receiving_facility,
        )
        send_message(server, oru_message(document, routing), document.message_id)
    else:
        with open_archive(server, network.ae_title) as archive:
            archive.store(_datasets(document, entry.format))


def _datasets(document: ReportDocument, format_: str) -> list["Dataset"]:
    if format_ == "sr":
        from radassist.exchange.formats.sr import structured_report

        return [structured_report(document)]
    if format_ == KEY_IMAGES:
        from radassist.exchange.formats.captures import key_image_captures

        return key_image_captures(document)
    from radassist.exchange.formats.encapsulated import encapsulated_pdf

    return [encapsulated_pdf(document)]
