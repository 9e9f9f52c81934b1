"""Testing the connection to a server. No patient's data crosses the network."""

from collections.abc import Iterator
from typing import NamedTuple

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import open_archive
from radassist.exchange.network.connections import connect
from radassist.exchange.network.servers import AnyServer, DicomServer, Hl7Server, Network


class Check(NamedTuple):
    passed: bool
    message: str
    """One sentence, which names the server."""


def check_servers(network: Network) -> Iterator[Check]:
    for server in network.servers:
        yield check_server(server, network.ae_title)


def check_server(server: AnyServer, own_title: str, password: str = "") -> Check:
    try:
        return Check(True, f"{server.name} {_try(server, own_title, password)}.")
    except RadAssistError as error:
        return Check(False, str(error))


def _try(server: AnyServer, own_title: str, password: str) -> str:
    if isinstance(server, Hl7Server):
        connect(server).close()
        return "accepts connections. No message was sent"
    if isinstance(server, DicomServer) and server.retrieve == "none":
        from radassist.exchange.network.dimse import DimseArchive

        DimseArchive(server, own_title).echo()
        return "answers C-ECHO"
    # Servers answer C-ECHO to callers whom they would not let search.
    with open_archive(server, own_title, password) as archive:
        archive.find("STUDY", {"StudyInstanceUID": "2.25.0"}, 1)
    return "answers searches"
