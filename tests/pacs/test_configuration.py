"""The settings file, and that nothing happens without one."""

import re
import subprocess
import sys

import pytest

from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import load_network, network_file, save_network
from radassist.exchange.network.servers import Network
from radassist.locations import PACKAGE

MANUAL = (PACKAGE.parent / "docs" / "pacs.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]

UNCONFIGURED = """
import sys
events = []
def audit(name, arguments):
    # On import, urllib3 binds port 0 of ::1 for a moment to learn whether there is IPv6.
    if name in ("socket.bind", "socket.connect") and arguments[1] != ("::1", 0):
        events.append(arguments[1])
sys.addaudithook(audit)
from PySide6.QtWidgets import QApplication
from radassist.records.store import Records
from radassist.ui.app import open_window
application = QApplication([])
window = open_window(Records(), [])
window.menus.complete()
assert window.menus.pacs.actions()
window.close()
libraries = {"pynetdicom", "dicomweb_client", "highdicom", "keyring"}
print(events, sorted(libraries & sys.modules.keys()))
"""


def write(content):
    network_file().parent.mkdir(exist_ok=True)
    network_file().write_bytes(content)


def test_the_app_opens_no_socket_and_loads_no_protocol_until_it_is_set_up():
    result = subprocess.run([sys.executable, "-c", UNCONFIGURED], capture_output=True, text=True)
    assert result.stdout.split() == ["[]", "[]"], result.stderr


def test_the_manuals_example_as_notepad_saves_it(capsys):
    write(EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    network = load_network()
    assert network.routes == [("Main PACS", "sr"), ("RIS", "hl7")]
    save_network(network)
    assert load_network() == network
    assert main(["pacs", "servers"]) == 0
    assert "server\tRIS\tris.example.org:2575\tsends hl7\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("port = 2575", "port = 70000", "hl7[0].port"),
        ("port = 2575", "prot = 2575", "unknown field `prot`"),
        ("port = 2575", "port 2575", "line"),
        ('"RIS"', '"main pacs"', "two servers are named"),
        ('user = "radassist"', 'password = "hunter2"', "Passwords go in the keyring"),
        ("https://", "https://me:hunter2@", "passwords go in the keyring"),
        ("https://", "http://", "a password would cross the network in clear"),
        ("tls = true", "tls = false", "TLS is off"),
        ('"MAINPACS"', '"A TITLE THAT IS TOO LONG"', "1 to 16 ASCII"),
        ('"ris.example.org"', '"ris.example.org:2575"', "without a port"),
        ('"/srv/chest"', r'"C:\new"', "single quotes"),
    ],
)
def test_a_fault_is_named(old, new, says):
    assert old in EXAMPLE
    write(EXAMPLE.replace(old, new).encode())
    with pytest.raises(RadAssistError, match=re.escape(says)) as raised:
        load_network()
    assert "hunter2" not in str(raised.value)


def test_the_administrators_file_rules_but_not_in_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.site_config_path", lambda *_, **__: tmp_path)
    (tmp_path / "pacs.toml").write_text('ae_title = "SITE"')
    assert load_network() == Network()
    monkeypatch.delenv("RADASSIST_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "user")
    assert load_network().ae_title == "SITE"
    with pytest.raises(RadAssistError, match="Your administrator"):
        save_network(Network())
