"""Servers that are silent, odd or unwilling."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest
from pynetdicom import AE, evt

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import open_archive
from radassist.exchange.network.connections import Refused, Unavailable
from radassist.exchange.network.dimse import FIND, GET
from radassist.exchange.network.mllp import send_message
from radassist.exchange.network.queries import Search, search_studies
from radassist.exchange.network.servers import DicomServer, Hl7Server, Network, WebServer
from radassist.workflow.pacs.checks import check_server, check_servers
from tests.dicom_files import item
from tests.pacs.site import HOST, image, listed, serving, set_up


def every_kind(port, **options):
    return Network(
        dicom=(DicomServer(name="D", host=HOST, port=port, ae_title="PACS", **options),),
        dicomweb=(WebServer(name="W", url=f"http://{HOST}:{port}", **options),),
        hl7=(Hl7Server(name="H", host=HOST, port=port, **options),),
    )


@contextmanager
def web_archive(answer):
    """`answer` turns a query into a status and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = answer(parse_qs(urlsplit(self.path).query))
            self.send_response(status)
            self.send_header("Content-Type", "application/dicom+json")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_POST = do_GET

    with serving(Handler) as port, open_archive(every_kind(port).dicomweb[0], "") as archive:
        yield archive


@contextmanager
def dicom_archive(*handlers):
    entity = AE("PACS")
    for sop_class in (FIND, GET):
        entity.add_supported_context(sop_class)
    entity.add_supported_context(image().SOPClassUID, scu_role=True, scp_role=True)
    server = entity.start_server((HOST, 0), block=False, evt_handlers=list(handlers))
    try:
        with open_archive(every_kind(server.server_address[1]).dicom[0], "RADASSIST") as archive:
            yield archive
    finally:
        entity.shutdown()


def test_servers_that_are_down_are_named(closed_port):
    assert list(check_servers(every_kind(closed_port))) == [
        (False, f"{name} could not be reached (connection refused).") for name in "DWH"
    ]


@pytest.mark.parametrize("first_bytes", [b"", b"\x02\0\0\0\1\0"])
def test_every_connection_times_out(first_bytes):
    def stall(connection, *_):
        connection.recv(65536)
        connection.sendall(first_bytes)
        while connection.recv(65536):
            pass

    with serving(stall) as port:
        network = every_kind(port, timeout=0.2)
        for server in network.archives:
            message = f"{server.name} did not answer within 0.2 s."
            assert check_server(server, "RADASSIST") == (False, message)
        with pytest.raises(Unavailable, match="did not answer within"):
            send_message(network.hl7[0], b"MSH", "1")


@pytest.mark.parametrize(("heeds_offset", "count"), [(True, 5), (False, 2)])
def test_paged_answers(heeds_offset, count):
    studies = [item(StudyInstanceUID=f"1.{n}", PatientID="P1").to_json_dict() for n in range(5)]

    def answer(query):
        start = int(query["offset"][0]) * heeds_offset
        return (200, page) if (page := studies[start : start + 2]) else (204, b"")

    with web_archive(answer) as archive:
        assert len(search_studies(archive, Search(patient_id="P1")).studies) == count


def test_a_server_that_ignores_the_query_gives_no_other_patient():
    other = item(StudyInstanceUID="1.2", PatientID="P2", AccessionNumber="A2").to_json_dict()
    with web_archive(lambda _: (200, [other])) as archive:
        for search in (Search(patient_id="P1"), Search(accession="A1")):
            assert search_studies(archive, search).studies == []


@pytest.mark.parametrize(
    ("status", "body", "failure", "says"),
    [
        (200, b"<html>Log in</html>", Unavailable, "did not answer in DICOMweb"),
        (302, b"", Refused, "redirects elsewhere"),
        (401, b"", Unavailable, "refused the login"),
        (404, b"", Refused, "HTTP 404"),
        (503, b"", Unavailable, "HTTP 503"),
    ],
)
def test_web_errors_name_their_cause_and_no_patient(status, body, failure, says):
    with web_archive(lambda _: (status, body)) as archive:
        with pytest.raises(failure, match=says) as raised:
            search_studies(archive, Search(name="Secret"))
        with pytest.raises(failure, match=says):
            archive.store([image()])
    assert "Secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (202, item(FailedSOPSequence=[item(FailureReason=0x0122)]).to_json_dict(), Refused),
        (409, item(FailedSOPSequence=[item(FailureReason=0x0122)]).to_json_dict(), Refused),
        (200, {}, Unavailable),
    ],
)
def test_a_store_that_is_not_confirmed_is_not_sent(status, body, failure):
    with web_archive(lambda _: (status, body)) as archive, pytest.raises(failure):
        archive.store([image()])


def test_store_statuses():
    statuses = [0xB000, 0x0111, 0xA700, 0xA900]
    with dicom_archive((evt.EVT_C_STORE, lambda _: statuses.pop(0))) as archive:
        archive.store([image(), image()])
        with pytest.raises(Unavailable, match="A700"):
            archive.store([image()])
        with pytest.raises(Refused, match="A900"):
            archive.store([image()])
        with pytest.raises(Refused, match="does not offer CT Image Storage"):
            archive.store([image(SOPClassUID="1.2.840.10008.5.1.4.1.1.2")])


def test_a_search_that_fails_halfway_is_not_shown_as_complete():
    def find(_):
        yield 0xFF00, item(StudyInstanceUID="1.2")
        yield 0xA700, None

    with dicom_archive((evt.EVT_C_FIND, find)) as archive, pytest.raises(Unavailable, match="A700"):
        search_studies(archive, Search(name="Secret"))


def test_a_partial_retrieval_keeps_what_came_and_says_so(records):
    def get(_):
        yield 2
        yield 0xFF00, image()
        yield 0xFF00, image(SOPClassUID="1.2.840.10008.5.1.4.1.1.2")

    with (
        dicom_archive((evt.EVT_C_GET, get)) as archive,
        pytest.raises(RadAssistError, match="could not send 1 of the images"),
    ):
        archive.retrieve("1.2", "1.2.3", set_up(records).inbox.take)
    assert listed(records) == {"A1": 1}
