"""The command itself, in a process of its own."""

import resource
import signal
import stat
import subprocess
import sys

from radassist.cli.main import main
from tests.dicom_files import chest, write_dicom
from tests.reporting.drafts import draft_with
from tests.ui.driving import text
from tests.ui.remote import PATIENCE_SECONDS, Remote


def test_after_kill_9_the_text_is_back_and_exports_as_unsigned(drafted, tmp_path):
    with Remote(drafted(draft_with())) as app:
        app.wait_until(open="A1")
        typed = app.type(" Typed before the crash.")["text"]
        app.send_signal(signal.SIGKILL)
        assert app.wait() == -signal.SIGKILL

    assert main(["export", "A1", "--format", "txt", "-o", str(tmp_path / "out.txt")]) == 0
    exported = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "Unsigned draft, not for clinical use" in exported
    assert "Typed before the crash." in exported
    with Remote() as app:
        app.wait_until(open="A1", text=typed)


def test_a_disk_that_takes_no_more_is_reported_and_loses_nothing(start, drafted):
    with Remote(drafted(draft_with())) as app:
        app.wait_until(open="A1")
        usual = resource.prlimit(app.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        state = app.type(" Precious.")
        assert state["text"].endswith(" Precious.")
        assert "Could not save" in state["not_saved"]
        assert "Is the disk full?" in state["not_saved"]

        resource.prlimit(app.pid, resource.RLIMIT_FSIZE, usual)
        app.wait_until(not_saved="")
    assert text(start()) == state["text"]


def test_a_start_on_a_full_disk_says_so():
    result = subprocess.run(
        [sys.executable, "-B", "-m", "radassist"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert result.returncode == 1
    assert result.stderr.endswith("Is the disk full?\n")


def test_a_second_copy_hands_over_to_the_first(start, drafted, home, tmp_path, capsys, monkeypatch):
    drafted(draft_with(), "A1")
    write_dicom(tmp_path / "côté gauche.dcm", chest(), PatientID="P2", AccessionNumber="B2")
    monkeypatch.chdir(tmp_path)
    with Remote("--accession", "A1") as app:
        app.wait_until(open="A1")
        typed = app.type(" Mine.")["text"]

        assert main(["côté gauche.dcm"]) == 0
        assert "already running" in capsys.readouterr().err
        app.wait_until(open="B2")

        # The RIS has moved on, so the last patient must not stay on the screen.
        assert main(["--accession", "Z9"]) == 1
        assert "No study has the accession number Z9" in capsys.readouterr().err
        app.wait_until(open=None, text="")

        assert main(["--accession", "A1"]) == 0
        app.wait_until(open="A1", text=typed)
        assert main(["--model", "another"]) == 1
        assert "Close it" in capsys.readouterr().err

        stored = [home, *home.rglob("*")]
        assert {"records.sqlite3-wal", "diagnostics.log"} <= {path.name for path in stored}
        assert [path for path in stored if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
        app.terminate()
        assert app.wait(PATIENCE_SECONDS) == 0
    assert text(start()) == typed
