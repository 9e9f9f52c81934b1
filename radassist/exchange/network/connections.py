"""Sockets with timeouts and verified TLS, and the two ways in which a request fails."""

import socket
import ssl

from radassist.errors import RadAssistError
from radassist.exchange.network.servers import Secured, Server, TcpServer


class Unavailable(RadAssistError):
    """The same request may succeed later."""


class Refused(RadAssistError):
    """The server understood the request and said no."""


def tls_context(settings: Secured, *, listening: bool = False) -> ssl.SSLContext:
    purpose = ssl.Purpose.CLIENT_AUTH if listening else ssl.Purpose.SERVER_AUTH
    try:
        context = ssl.create_default_context(purpose, cafile=settings.ca_file or None)
        if settings.certificate_file:
            # With no password given, OpenSSL would wait at the terminal for an encrypted key's.
            context.load_cert_chain(settings.certificate_file, settings.key_file or None, "")
    except OSError as error:
        files = filter(None, (settings.ca_file, settings.certificate_file, settings.key_file))
        cause = "not PEM, or a wrong or encrypted key" if isinstance(error, ssl.SSLError) else None
        raise RadAssistError(
            f"Could not load {', '.join(files)}: {cause or error.strerror}."
        ) from error
    if settings.ca_file:
        context.verify_mode = ssl.CERT_REQUIRED
    return context


def connect(server: TcpServer) -> socket.socket:
    context = tls_context(server) if server.tls else None
    try:
        plain = socket.create_connection((server.host, server.port), server.timeout)
        return context.wrap_socket(plain, server_hostname=server.host) if context else plain
    except OSError as error:
        raise unavailable(server, error) from error


def unavailable(server: Server, error: BaseException) -> Unavailable:
    """Named by its root cause alone: the errors around that quote the URL, and so the query."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    match error:
        case TimeoutError():
            cause = f"did not answer within {server.timeout:g} s"
        case ssl.SSLCertVerificationError():
            cause = f"has a certificate that is not trusted ({error.verify_message})"
        case ssl.SSLError():
            cause = f"did not agree on TLS ({error.reason})"
        case OSError(strerror=str(reason)):
            cause = f"could not be reached ({reason.lower()})"
        case _:
            cause = "broke off the connection"
    return Unavailable(f"{server.name} {cause}.")
