import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from radassist import __version__
from radassist.cli import window
from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.imaging.sample import sample_radiograph
from tests.dicom_files import pattern, write_dicom


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "radassist", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"numpy", "pydicom", "PySide6", "onnxruntime", "torch"}
    assert "render" in result.stdout


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"radassist {__version__}\n"


@pytest.mark.parametrize(
    ("argv", "paths", "model"),
    [
        ([], [], None),
        (["a.dcm", "cd"], [Path("a.dcm"), Path("cd")], None),
        (["--model", "m", "a.dcm"], [Path("a.dcm")], Path("m")),
        (["open", "draft"], [Path("draft")], None),
        (["demo", "--model", "m"], [sample_radiograph()], Path("m")),
    ],
)
def test_the_window_gets_its_paths_model_and_device(monkeypatch, argv, paths, model):
    calls = []
    monkeypatch.setattr("radassist.ui.launch.launch", lambda *given: calls.append(given) or 0)
    assert main(argv) == main([*argv, "--device", "cpu"]) == 0
    assert calls == [(paths, model, None, "auto"), (paths, model, None, "cpu")]


def test_a_mistyped_command_opens_no_window(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["darft", "a.dcm"])
    assert "radassist draft" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (RadAssistError("two\nlines\x1b[2J"), 1, "radassist: two lines [2J\n"),
        (KeyboardInterrupt(), 130, "radassist: interrupted\n"),
    ],
)
def test_a_failure_is_one_line(monkeypatch, capsys, error, status, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(window, "show", fail)
    assert main([]) == status
    assert capsys.readouterr() == ("", message)


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "radassist", "draft", sample_radiograph()]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_render_writes_the_image_as_shown(tmp_path, capsys):
    source = write_dicom(
        tmp_path / "a",
        PhotometricInterpretation="MONOCHROME1",
        NumberOfFrames=2,
        PixelData=pattern().tobytes() * 2,
    )
    assert main(["render", str(source), "-o", str(tmp_path / "out.png")]) == 0
    with Image.open(tmp_path / "out.png") as written:
        assert written.mode == "L"
        assert (np.asarray(written) == 255 - pattern()).all()
    assert "only the first of 2 frames" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("missing.dcm", "out.png", "missing.dcm: no such file"),
        ("a.png", "a.png", "overwrite the source"),
        ("a.png", "out.dcm", "must end in .png"),
        ("a.png", "nowhere/out.png", "cannot write"),
    ],
)
def test_render_refuses_and_changes_nothing(tmp_path, capsys, source, output, message):
    Image.fromarray(pattern().astype(np.uint16)).save(tmp_path / "a.png")
    before = (tmp_path / "a.png").read_bytes()
    assert main(["render", str(tmp_path / source), "-o", str(tmp_path / output)]) == 1
    assert message in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
