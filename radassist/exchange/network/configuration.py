"""The one TOML file that names the servers: the administrator's, or else the user's."""

import os
from pathlib import Path

import msgspec
import platformdirs

from radassist.errors import RadAssistError
from radassist.exchange.network.servers import Network
from radassist.locations import home
from radassist.records.private_files import write_private_file

FILE_NAME = "pacs.toml"


def administrators_file() -> Path | None:
    """A home of one's own choosing is a sandbox, which must not reach the site's servers."""
    path = platformdirs.site_config_path("radassist", appauthor=False) / FILE_NAME
    return path if not os.environ.get("RADASSIST_HOME") and path.exists() else None


def network_file() -> Path:
    return administrators_file() or home() / FILE_NAME


def load_network() -> Network:
    path = network_file()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Network)
    except FileNotFoundError:
        return Network()
    except OSError as error:
        raise RadAssistError(f"Could not read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise RadAssistError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except msgspec.DecodeError as error:
        hint = " Passwords go in the keyring." if "`password`" in str(error) else ""
        raise RadAssistError(f"{path}: {error}.{hint}") from error


def save_network(network: Network) -> None:
    if path := administrators_file():
        raise RadAssistError(f"Your administrator sets up the servers, in {path}.")
    tables = {"version": network.version, **msgspec.to_builtins(network)}
    write_private_file(network_file(), msgspec.toml.encode(tables))
