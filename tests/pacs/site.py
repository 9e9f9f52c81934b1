"""What a hospital has: images, a settings file, and servers that behave as a test says."""

import io
import socket
import socketserver
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
from pydicom.uid import generate_uid

from radassist.exchange.network.configuration import save_network
from radassist.exchange.network.servers import Network
from radassist.workflow.pacs.background import load_and_route
from radassist.workflow.pacs.hospital import Hospital
from tests.dicom_files import build_dicom
from tests.signed_reports import signed

HOST = "127.0.0.1"


def image(accession="A1", pixels=None, **attributes):
    """Images with one accession number share a study."""
    header = {
        "AccessionNumber": accession,
        "StudyInstanceUID": generate_uid(entropy_srcs=[accession]),
        "PatientName": "Müller^Jürgen",
        "PatientBirthDate": "19700102",
    }
    return build_dicom(pixels, **(header | attributes))


def as_bytes(dataset):
    file = io.BytesIO()
    dataset.save_as(file, enforce_file_format=True)
    return file.getvalue()


def set_up(records, **tables):
    save_network(msgspec.convert(tables, Network))
    return Hospital(records, load_and_route(records))


def listed(records):
    """The number of images of each study in the worklist, by accession number."""
    return {row.study.accession: len(row.study.images) for row in records.worklist()}


def sign(records, accession="A1", at=None):
    study = records.by_accession(accession)
    records.reports.sign(study.key, signed(signed_at=at or datetime.now(UTC)))
    return study


def just_now(statement):
    return replace(statement, signed_at=datetime.now(UTC))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def serving(handler, tls=None):
    """Gives the port."""
    with socketserver.ThreadingTCPServer((HOST, 0), handler) as server:
        server.daemon_threads = True
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class Ris:
    """Takes HL7 over MLLP, and answers each message with the next of `answers`, or else AA."""

    def __init__(self):
        self.messages, self.answers = [], []

    def __call__(self, connection, *_):
        frame = b""
        while not frame.endswith(b"\x1c\r") and (chunk := connection.recv(65536)):
            frame += chunk
        if not frame.startswith(b"\x0b"):
            return
        self.messages.append(message := frame[1:-2].decode())
        if answer := self.answers.pop(0) if self.answers else "MSA|AA|{id}":
            header = "MSH|^~\\&|RIS||||20260314||ACK|1|P|2.5.1"
            text = f"\x0b{header}\r{answer.format(id=message.split('|')[9])}\r\x1c\r"
            connection.sendall(text.encode())

    def tables(self, **options):
        return {"hl7": [{"name": "RIS", "host": HOST, "port": self.port, **options}]}
