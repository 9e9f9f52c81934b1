import shutil
import socket
from contextlib import closing

import imagecodecs
import pytest

from radassist.cli.main import main
from radassist.drafting import accelerators
from radassist.drafting.devices import Device
from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import save_network
from radassist.exchange.network.servers import Hl7Server, Network
from radassist.records.store import DATABASE, Records
from radassist.workflow import doctor


def run(capsys, *arguments):
    status = main(["doctor", *map(str, arguments)])
    return status, [line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines()]


def test_a_sound_installation_passes_and_nothing_is_stored(capsys, home, model):
    status, lines = run(capsys, "--device", "cpu")
    parts = ["Model", "Device", "Decoders", "Storage", "Servers"]
    assert (status, [line[:2] for line in lines]) == (0, [["ok", part] for part in parts])
    assert model.version in lines[0][2]
    assert not home.exists()


def test_each_broken_part_is_named_and_the_rest_are_still_checked(capsys, home, monkeypatch):
    monkeypatch.setattr(imagecodecs, "jpegls_decode", None)
    home.mkdir()
    (home / "settings.json").write_text("{")
    (home / "pacs.toml").write_text("[")
    status, lines = run(capsys, "--model", home)
    assert (status, {line[0] for line in lines}) == (1, {"FAILED"})
    causes = ["not a model folder", "Not checked", "decode JPEG-LS.", "settings.json", "pacs.toml"]
    for cause, (_, _, message) in zip(causes, lines, strict=True):
        assert cause in message


def test_a_gpu_that_is_installed_and_does_not_work_fails(capsys, monkeypatch):
    def load(_):
        raise RuntimeError("The driver is too old")

    broken = accelerators.Runtime(Device.CUDA, "CUDA", load)
    monkeypatch.setattr(accelerators, "installed_runtimes", lambda: [broken])
    status, lines = run(capsys)
    assert status == 1
    assert lines[1] == ["FAILED", "Device", "CPU. CUDA did not work: The driver is too old."]


def test_each_server_is_tried():
    with socket.create_server(("127.0.0.1", 0)) as up, socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        ports = {"Up": up.getsockname()[1], "Down": down.getsockname()[1]}
        servers = [Hl7Server(name=name, host="127.0.0.1", port=p) for name, p in ports.items()]
        save_network(Network(hl7=tuple(servers)))
        found = list(doctor.diagnose_servers())
    assert [diagnosis.passed for diagnosis in found] == [True, False]
    assert "Down" in found[1].message


def test_damaged_records_are_found(home):
    with closing(Records()):
        pass
    assert "GB free" in doctor.check_storage(home)
    content = (home / DATABASE).read_bytes()
    (home / DATABASE).write_bytes(content[:-4096] + b"\xff" * 4096)
    with pytest.raises(RadAssistError, match=r"damaged|malformed"):
        doctor.check_storage(home)


def test_a_nearly_full_disk_fails(home, monkeypatch):
    usage = shutil.disk_usage(home.parent)._replace(free=20_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(RadAssistError, match="only 20 MB free"):
        doctor.check_storage(home)
