import socket
from contextlib import closing

import keyring
import pytest

from radassist.records.store import Records
from tests.pacs.orthanc import Orthanc
from tests.pacs.site import HOST, Ris, serving


@pytest.fixture
def records():
    with closing(Records()) as records:
        yield records


@pytest.fixture(scope="session")
def shared_orthanc(tmp_path_factory):
    orthanc = Orthanc(tmp_path_factory.mktemp("orthanc"))
    yield orthanc
    orthanc.stop()


@pytest.fixture
def orthanc(shared_orthanc):
    """Running and empty."""
    if not shared_orthanc.running:
        shared_orthanc.start()
    shared_orthanc.clear()
    return shared_orthanc


@pytest.fixture
def ris():
    ris = Ris()
    with serving(ris) as ris.port:
        yield ris


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can be listening there."""
    with socket.socket() as reserved:
        reserved.bind((HOST, 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def passwords(monkeypatch):
    """Stands in for the keyring, so that no test touches the user's."""
    stored = {}
    monkeypatch.setattr(keyring, "get_password", lambda *key: stored.get(key))
    monkeypatch.setattr(keyring, "set_password", lambda *args: stored.update({args[:2]: args[2]}))
    return stored
