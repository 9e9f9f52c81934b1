"""Passwords, in the system keyring. Each belongs to one URL and is never sent to another."""

from collections.abc import Iterator
from contextlib import contextmanager

import keyring
from keyring.errors import KeyringError, NoKeyringError

from radassist.errors import RadAssistError
from radassist.exchange.network.servers import WebServer


def password_for(server: WebServer) -> str:
    with _explained():
        password = keyring.get_password(_service(server), server.user)
    if password is None:
        raise RadAssistError(f"No password is stored for {server.user} on {server.name}.")
    return password


def store_password(server: WebServer, password: str) -> None:
    with _explained():
        keyring.set_password(_service(server), server.user, password)


def _service(server: WebServer) -> str:
    return f"RadAssist {server.url}"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except NoKeyringError as error:
        raise RadAssistError(
            "This machine has no system keyring for passwords. Install one, such as GNOME Keyring."
        ) from error
    except KeyringError as error:
        raise RadAssistError(f"The system keyring did not open: {error}") from error
