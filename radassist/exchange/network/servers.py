"""What can be set up. Every value is checked when it is read, from the file or from the dialog."""

import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

Port = Annotated[int, Meta(ge=1, le=65535)]
DicomFormat = Literal["sr", "dicom-pdf"]

AE_TITLE = re.compile(r"[!-\[\]-~]([ -\[\]-~]{0,14}[!-\[\]-~])?")
HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*")
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    def __post_init__(self) -> None:
        for field in self.__struct_fields__:
            if isinstance(value := getattr(self, field), str):
                _check_text(field, value)


class Secured(Table, frozen=True, kw_only=True):
    """Without `ca_file`, a server is checked against the system's authorities."""

    ca_file: str = ""
    certificate_file: str = ""
    key_file: str = ""

    def require_tls(self, on: bool, how: str) -> None:
        if not on and (self.ca_file or self.certificate_file or self.key_file):
            raise ValueError(f"certificates are given, but TLS is off: {how}")
        if self.key_file and not self.certificate_file:
            raise ValueError("key_file needs a certificate_file")


class Server(Secured, frozen=True, kw_only=True):
    name: str
    timeout: Annotated[float, Meta(gt=0, le=600)] = 30


class TcpServer(Server, frozen=True, kw_only=True):
    host: str
    port: Port
    tls: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_tls(self.tls, "set tls = true")

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"


class DicomServer(TcpServer, frozen=True, kw_only=True):
    ae_title: str
    retrieve: Literal["get", "move", "none"] = "get"
    """With "none" it is never searched, as suits a router that only takes reports."""
    send: tuple[DicomFormat, ...] = ()


class WebServer(Server, frozen=True, kw_only=True):
    url: str
    user: str = ""
    send: tuple[DicomFormat, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        parts = urlsplit(self.url)
        if "@" in parts.netloc:
            raise ValueError("url must hold no user or password: passwords go in the keyring")
        sound = HOST.fullmatch(parts.hostname or "") and parts.port != 0
        if not sound or not re.fullmatch(r"https?://[^\s?#]+", self.url):
            raise ValueError("url must look like https://pacs.example.org/dicom-web")
        self.require_tls(parts.scheme == "https", "start the url with https")
        if self.user and parts.scheme == "http" and parts.hostname not in LOOPBACK:
            raise ValueError("a password would cross the network in clear: use an https url")

    @property
    def address(self) -> str:
        return self.url


class Hl7Server(TcpServer, frozen=True, kw_only=True):
    sending_facility: str = ""
    receiving_application: str = ""
    receiving_facility: str = ""

    @property
    def send(self) -> tuple[str, ...]:
        return ("hl7",)


class Caller(Table, frozen=True, kw_only=True):
    ae_title: str
    host: str


class Receiver(Secured, frozen=True, kw_only=True):
    """With `ca_file`, callers must show a certificate that it vouches for."""

    host: str
    port: Port
    callers: tuple[Caller, ...]
    tls: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_tls(self.tls, "set tls = true")
        if self.tls and not self.certificate_file:
            raise ValueError("a receiver needs a certificate_file for TLS")
        if not self.callers:
            raise ValueError("callers must list at least one system that may send images")


Pacs = DicomServer | WebServer
AnyServer = Pacs | Hl7Server


class Network(Table, frozen=True, kw_only=True):
    version: Literal[1] = 1
    ae_title: str = "RADASSIST"
    priors: Annotated[int, Meta(ge=0, le=10)] = 2
    cache_gb: Annotated[float, Meta(gt=0, le=1e6)] = 20
    watch_folder: str = ""
    dicom: tuple[DicomServer, ...] = ()
    dicomweb: tuple[WebServer, ...] = ()
    hl7: tuple[Hl7Server, ...] = ()
    receiver: Receiver | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [server.name.casefold() for server in self.servers]
        for server in self.servers:
            if names.count(server.name.casefold()) > 1:
                raise ValueError(f"two servers are named {server.name}")
        if not self.receiver and any(server.retrieve == "move" for server in self.dicom):
            raise ValueError("retrieving by C-MOVE needs a receiver")

    @property
    def archives(self) -> tuple[Pacs, ...]:
        return (*self.dicom, *self.dicomweb)

    @property
    def sources(self) -> tuple[Pacs, ...]:
        """The archives that are searched."""
        return (*(server for server in self.dicom if server.retrieve != "none"), *self.dicomweb)

    @property
    def servers(self) -> tuple[AnyServer, ...]:
        return (*self.archives, *self.hl7)

    @property
    def routes(self) -> list[tuple[str, str]]:
        """Each server that takes reports, with each format that it takes them in."""
        return [(server.name, format_) for server in self.servers for format_ in server.send]

    def server(self, name: str) -> AnyServer | None:
        return next((server for server in self.servers if server.name == name), None)


def _check_text(field: str, value: str) -> None:
    if re.search(r"[\x00-\x1f\x7f]", value):
        raise ValueError(f"{field} holds a control character: put backslashes in 'single quotes'")
    if field == "name" and not value.strip():
        raise ValueError("name is empty")
    if field == "ae_title" and not AE_TITLE.fullmatch(value):
        raise ValueError("ae_title must be 1 to 16 ASCII characters, with no space at either end")
    if field == "host" and not HOST.fullmatch(value):
        raise ValueError("host must be a host name or an IP address, without a port")
    if field.endswith(("_file", "_folder")) and value and not Path(value).is_absolute():
        raise ValueError(f"{field} must be a full path")
