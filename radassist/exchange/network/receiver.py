"""The C-STORE receiver. It takes only listed callers, each from its own address."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pynetdicom import evt
from pynetdicom.transport import ThreadedAssociationServer

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import Take
from radassist.exchange.network.connections import tls_context
from radassist.exchange.network.dimse import (
    COMPRESSED,
    IMAGE_CLASSES,
    PLAIN,
    VERIFICATION,
    answer_store,
    application_entity,
)
from radassist.exchange.network.servers import Receiver

TIMEOUT = 60
CALLER_NOT_RECOGNISED = (1, 1, 3)
"""Result, source and reason (PS3.8 table 9-21)."""

Report = Callable[[RadAssistError], object]


class _Server(ThreadedAssociationServer):
    daemon_threads = True

    def __init__(self, *arguments: Any, settings: Receiver, report: Report, **options: Any) -> None:
        self._callers, self._report = settings.callers, report
        self._tls = tls_context(settings, listening=True) if settings.tls else None
        super().__init__(*arguments, **options)
        self.bind(evt.EVT_REQUESTED, self._check_title)

    def finish_request(self, request: Any, client_address: Any) -> None:
        """On the connection's own thread, so that a silent caller holds up no other."""
        address = client_address[0]
        if not self._titles_at(address):
            self._report(RadAssistError(f"Turned away {address}, which is not a listed caller."))
            request.close()
            return
        request.settimeout(TIMEOUT)
        try:
            connection = self._tls.wrap_socket(request, server_side=True) if self._tls else request
        except OSError:
            self._report(RadAssistError(f"Turned away {address}, which did not agree on TLS."))
        else:
            super().finish_request(connection, client_address)

    def _check_title(self, event: Any) -> None:
        caller = event.assoc.requestor
        title = caller.primitive.calling_ae_title.strip()
        if title not in self._titles_at(caller.address):
            event.assoc.acse.send_reject(*CALLER_NOT_RECOGNISED)
            event.assoc.kill()
            self._report(
                RadAssistError(f"Turned away {title} at {caller.address}: not a listed caller.")
            )

    def _titles_at(self, address: str) -> set[str]:
        address = address.removeprefix("::ffff:")
        return {caller.ae_title for caller in self._callers if address in _addresses(caller.host)}


@contextmanager
def listening(settings: Receiver, title: str, take: Take, report: Report) -> Iterator[None]:
    entity = application_entity(title, TIMEOUT)
    entity.require_called_aet = True
    entity.require_calling_aet = [caller.ae_title for caller in settings.callers]
    entity.add_supported_context(VERIFICATION)
    for sop_class in IMAGE_CLASSES:
        entity.add_supported_context(sop_class, PLAIN + COMPRESSED)
    try:
        server = entity.make_server(
            (settings.host, settings.port),
            evt_handlers=[(evt.EVT_C_STORE, answer_store, [take, report])],
            server_class=_Server,
            settings=settings,
            report=report,
        )
    except OSError as error:
        raise RadAssistError(
            f"Could not receive on {settings.host}:{settings.port}: {error.strerror}."
        ) from error
    threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
    try:
        yield
    finally:
        socketserver.BaseServer.shutdown(server)
        server.server_close()
        entity.shutdown()


def _addresses(host: str) -> set[str]:
    with suppress(OSError):
        return {str(found[4][0]) for found in socket.getaddrinfo(host, None)}
    return set()
