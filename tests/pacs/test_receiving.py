"""The C-STORE receiver and the watched folder."""

import errno
import socket
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from imagecodecs import htj2k_encode
from PIL import Image
from pydicom import uid
from pynetdicom import AE

from radassist.errors import RadAssistError
from radassist.exchange.network.inbox import Inbox
from radassist.exchange.network.watching import RETRY_SECONDS, WatchedFolder
from radassist.workflow.pacs.background import Background
from tests.dicom_files import pattern, render, with_syntax
from tests.pacs.site import HOST, as_bytes, free_ports, image, listed, set_up, wait_until


@contextmanager
def receiver(records, *callers):
    """Gives the port, and the problems that are reported."""
    (port,), problems = free_ports(1), []
    callers = [{"ae_title": title, "host": host} for title, host in callers or [("ROOM", HOST)]]
    hospital = set_up(records, receiver={"host": HOST, "port": port, "callers": callers})
    with hospital.receiving(lambda problem: problems.append(str(problem))):
        yield port, problems


def store(port, dataset, calling="ROOM", called="RADASSIST"):
    """The status, or None if there was no association."""
    entity = AE(calling)
    entity.add_requested_context(dataset.SOPClassUID, dataset.file_meta.TransferSyntaxUID)
    association = entity.associate(HOST, port, ae_title=called)
    if not association.is_established:
        return None
    status = association.send_c_store(dataset).Status
    association.release()
    return status


def test_orthanc_pushes_a_study(orthanc, records):
    with set_up(records, **orthanc.receiver()).receiving(pytest.fail):
        orthanc.push(image(), image())
    assert listed(records) == {"A1": 2}


def test_high_throughput_jpeg_2000_is_received(records):
    dataset = with_syntax(image(), uid.HTJ2KLossless, htj2k_encode(pattern(), reversible=True))
    with receiver(records) as (port, _):
        assert store(port, dataset) == 0
    assert (render(Path(records.by_accession("A1").images[0].path)) == pattern()).all()


def test_orthanc_listens_on_loopback_alone(orthanc):
    ports = tuple(f":{port:04X}" for port in (orthanc.http_port, orthanc.dicom_port))
    sockets = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    listening = {row[1] for row in sockets if row[3] == "0A" and row[1].endswith(ports)}
    assert listening == {f"0100007F{port}" for port in ports}


def test_only_a_listed_title_from_its_own_address_is_taken(records):
    with receiver(records, ("ROOM", HOST), ("WARD", "127.0.0.2")) as (port, problems):
        assert store(port, image(), calling="STRANGER") is None
        assert store(port, image(), calling="WARD") is None
        assert store(port, image(), called="ELSEWHERE") is None
        assert listed(records) == {}
        with socket.create_connection((HOST, port)):  # A silent caller holds up no other.
            assert store(port, image()) == 0
        wait_until(lambda: len(problems) == 2)
    assert "Turned away STRANGER at 127.0.0.1: not a listed caller." in problems
    with receiver(records, ("ROOM", "127.0.0.2")) as (port, problems):
        assert store(port, image()) is None
    assert problems == ["Turned away 127.0.0.1, which is not a listed caller."]


def test_what_is_not_safely_on_disk_is_not_acknowledged(records, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with receiver(records) as (port, problems):
        assert store(port, image(PixelData=bytes(10))) == 0xC000
        monkeypatch.setattr("os.fsync", full)
        assert store(port, image()) == 0xA700
    assert "No space left" in problems[-1]
    assert listed(records) == {}


def test_a_port_in_use_is_named(records):
    with socket.create_server((HOST, 0)) as taken:
        port, callers = taken.getsockname()[1], [{"ae_title": "ROOM", "host": HOST}]
        hospital = set_up(records, receiver={"host": HOST, "port": port, "callers": callers})
        with (
            pytest.raises(RadAssistError, match=f"{port}: Address already in use"),
            hospital.receiving(pytest.fail),
        ):
            pass


def test_the_background_follows_the_settings_file(records, tmp_path):
    def accepting():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    (port,), problems = free_ports(1), []
    background = Background(records, problems.append)
    try:
        (tmp_path / "image").write_bytes(as_bytes(image("WATCHED")))
        table = {"host": HOST, "port": port, "callers": [{"ae_title": "ROOM", "host": HOST}]}
        set_up(records, receiver=table, watch_folder=str(tmp_path))
        wait_until(lambda: store(port, image()) == 0)
        wait_until(lambda: listed(records) == {"A1": 1, "WATCHED": 1})
        set_up(records)
        wait_until(lambda: not accepting())
    finally:
        background.stop()
    assert problems == []


class Watcher:
    def __init__(self, folder, records):
        self.now = 0
        self.folder = WatchedFolder(folder, Inbox(records), lambda: self.now)

    def look(self, times=3):
        problems = []
        for _ in range(times):
            self.now += RETRY_SECONDS
            problems += self.folder.look()
        return problems


def test_a_watched_file_is_taken_once_it_is_whole(records, tmp_path):
    watcher, path, content = Watcher(tmp_path, records), tmp_path / "a.dcm", as_bytes(image())
    path.write_bytes(content[:-500])
    assert (watcher.look(2), listed(records)) == ([], {})
    path.write_bytes(content)
    assert (watcher.look(1), listed(records)) == ([], {})
    assert (watcher.look(1), listed(records)) == ([], {"A1": 1})
    assert path.read_bytes() == content


def test_a_watched_folder_as_people_fill_it(records, tmp_path):
    (tmp_path / "room 1").mkdir()
    with zipfile.ZipFile(tmp_path / "room 1" / "disc.zip", "w") as disc:
        disc.writestr("DICOM/IM1", as_bytes(image("ZIPPED")))
    Image.fromarray(pattern(300, 300)).save(tmp_path / "film.png")
    (tmp_path / "notes.txt").write_text("Call back")
    (tmp_path / "b.dcm.part").write_bytes(as_bytes(image("UNFINISHED")))
    (tmp_path / "cut.dcm").write_bytes(as_bytes(image("CUT"))[:-500])
    (problem,) = Watcher(tmp_path, records).look()
    assert "cut.dcm" in problem
    assert listed(records) == {"ZIPPED": 1, "film.png": 1}


def test_a_deleted_study_does_not_come_back_from_the_folder(records, tmp_path):
    (tmp_path / "a.dcm").write_bytes(as_bytes(image()))
    Watcher(tmp_path, records).look()
    with records.database.transaction() as connection:
        assert connection.execute("DELETE FROM studies").rowcount == 1
    Watcher(tmp_path, records).look()
    assert listed(records) == {}


def test_a_missing_folder_is_reported(records, tmp_path):
    assert "is not there" in Watcher(tmp_path / "share", records).look(1)[0]
