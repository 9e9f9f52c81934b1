"""TLS and passwords, against a real Orthanc and with certificates made here."""

import io
import select
import socket
import ssl
import subprocess
from contextlib import suppress

import msgspec
import pytest
import requests

from radassist.cli.main import main
from radassist.exchange.network.configuration import network_file
from radassist.exchange.network.passwords import store_password
from radassist.exchange.network.servers import Network
from radassist.workflow.pacs.checks import check_servers
from tests.pacs.orthanc import Orthanc
from tests.pacs.site import HOST, Ris, as_bytes, image, listed, serving, set_up, sign

PASSWORD = "s3cret pass"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """Paths by file name. "ca" vouches for "pacs" and "us", and "stranger" for no one."""
    folder = tmp_path_factory.mktemp("certificates")
    leaf = (
        f"-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:{HOST}"
        " -addext basicConstraints=CA:FALSE"
    )
    authority = "-addext keyUsage=keyCertSign"
    for name, more in {"ca": authority, "stranger": authority, "pacs": leaf, "us": leaf}.items():
        command = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={name} {more}"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run([*command.split(), *files], cwd=folder, check=True, capture_output=True)
    return {path.name: str(path) for path in folder.iterdir()}


@pytest.fixture(scope="module")
def server_context(pem):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(pem["pacs.crt"], pem["pacs.key"])
    return context


@pytest.fixture(scope="module")
def shared_orthanc(tmp_path_factory, pem, server_context):
    """Its HTTPS is a proxy's, as at most sites: Debian 12's Orthanc crashes on its own."""
    orthanc = Orthanc(
        tmp_path_factory.mktemp("orthanc"),
        AuthenticationEnabled=True,
        RegisteredUsers={"reader": PASSWORD},
        DicomTlsEnabled=True,
        DicomTlsCertificate=pem["pacs.crt"],
        DicomTlsPrivateKey=pem["pacs.key"],
        DicomTlsTrustedCertificates=pem["ca.crt"],
    )
    orthanc.session.auth = ("reader", PASSWORD)

    def relay(client, *_):
        with socket.create_connection((HOST, orthanc.http_port)) as server, suppress(OSError):
            while True:
                source, *_ = select.select([client, server], [], [])[0]
                if not (chunk := source.recv(65536)):
                    return
                (server if source is client else client).sendall(chunk)

    with serving(relay, server_context) as port:
        orthanc.secure_url = f"https://{HOST}:{port}/dicom-web"
        yield orthanc
    orthanc.stop()


def ours(pem):
    return {"ca_file": pem["ca.crt"], "certificate_file": pem["us.crt"], "key_file": pem["us.key"]}


def secured(orthanc, pem, protocol, **changes):
    options = {"user": "reader", "url": orthanc.secure_url} if protocol == "web" else {"tls": True}
    tables = orthanc.tables(protocol, **(options | ours(pem) | changes))
    tables.get("receiver", {}).update(tls=True, **ours(pem))
    return tables


def check(tables):
    network = msgspec.convert(tables, Network)
    for server in network.dicomweb:
        store_password(server, PASSWORD)
    (result,) = check_servers(network)
    return result


@pytest.mark.parametrize("protocol", ["web", "get", "move"])
def test_the_round_trip(orthanc, records, pem, protocol):
    orthanc.put(image())
    set_up(records, **(tables := secured(orthanc, pem, protocol)))
    assert check(tables).passed
    assert main(["pacs", "retrieve", "A1"]) == 0
    sign(records)
    assert main(["pacs", "outbox", "--retry"]) == 0
    assert len(orthanc.files("SR")) == 1


@pytest.mark.parametrize("protocol", ["web", "get"])
def test_a_certificate_must_be_trusted_and_name_the_host(orthanc, pem, protocol):
    url = orthanc.secure_url.replace(HOST, "localhost")
    other_name = {"url": url} if protocol == "web" else {"host": "localhost"}
    for change in ({"ca_file": pem["stranger.crt"]}, {"ca_file": ""}, other_name):
        passed, message = check(secured(orthanc, pem, protocol, **change))
        assert not passed
        assert "has a certificate that is not trusted" in message


def test_a_wrong_key_is_named(orthanc, pem):
    message = check(secured(orthanc, pem, "get", key_file=pem["ca.key"])).message
    assert "wrong or encrypted key" in message


def test_the_receiver_turns_away_a_caller_that_its_authority_does_not_know(orthanc, records, pem):
    tables = secured(orthanc, pem, "move")
    tables["receiver"]["ca_file"] = pem["stranger.crt"]
    problems = []
    with set_up(records, **tables).receiving(problems.append), pytest.raises(requests.HTTPError):
        orthanc.push(image())
    assert "did not agree on TLS" in str(problems[0])
    assert listed(records) == {}


def test_hl7(records, pem, server_context):
    ris = Ris()
    with serving(ris, server_context) as ris.port:
        assert "not trusted" in check(ris.tables(tls=True)).message
        hospital = set_up(records, **ris.tables(tls=True, ca_file=pem["ca.crt"]))
        hospital.inbox.take(as_bytes(image()))
        sign(records)
        assert main(["pacs", "outbox", "--retry"]) == 0
    assert len(ris.messages) == 1


def test_the_password_is_in_the_keyring_only(orthanc, records, pem, passwords, monkeypatch, capsys):
    set_up(records, **secured(orthanc, pem, "web"))
    assert main(["pacs", "test"]) == 1
    assert "No password is stored for reader" in capsys.readouterr().err
    for typed, says in (("wrong", "refused the login"), (PASSWORD, "answers searches")):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
        assert main(["pacs", "password", "Main"]) == 0
        main(["pacs", "test"])
        assert says in "".join(capsys.readouterr())
    assert passwords == {(f"RadAssist {orthanc.secure_url}", "reader"): PASSWORD}
    assert PASSWORD not in network_file().read_text()
