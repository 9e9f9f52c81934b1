"""An error before the window opens, which a desktop menu would hide."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from radassist.cli.main import main
from radassist.ui.launch import DISPLAY_VARIABLES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "<b>records"
    monkeypatch.setenv("RADASSIST_HOME", str(folder))
    monkeypatch.setattr("radassist.ui.app.keep_responsive", lambda: None)
    folder.mkdir()
    return folder


@pytest.fixture
def dialogs(qapp, folder, monkeypatch):
    texts = []

    def read(box):
        assert box.textFormat() is Qt.TextFormat.PlainText
        assert not (folder / "window.lock").exists(), "a new start would wait for this dialog"
        texts.append(box.text())

    monkeypatch.setattr(QMessageBox, "exec", read)
    return texts


@pytest.fixture
def desktop(monkeypatch):
    monkeypatch.setattr("radassist.ui.failure.UNSEEN_PLATFORMS", ())


@pytest.mark.parametrize("name", ["settings.json", "records.sqlite3"])
def test_a_damaged_file_is_named_in_a_dialog_too(desktop, folder, dialogs, capsys, name):
    (folder / name).write_text("damaged " * 100)
    assert main([]) == 1
    reason = capsys.readouterr().err.removeprefix("radassist: ").rstrip()
    assert str(folder / name) in reason
    assert dialogs == [f"RadAssist could not start.\n\n{reason}"]
    assert (folder / name).read_text() == "damaged " * 100


def test_a_folder_that_cannot_be_made_is_named(desktop, folder, dialogs):
    folder.rmdir()
    folder.touch()
    assert main([]) == 1
    (text,) = dialogs
    assert folder.name in text


def test_an_unexpected_error_is_shown(desktop, dialogs, monkeypatch):
    monkeypatch.setattr("radassist.ui.app.Records", lambda: 1 / 0)
    assert main([]) == 1
    (text,) = dialogs
    assert "Unexpected ZeroDivisionError" in text


def test_no_dialog_waits_where_no_one_can_see_it(folder, dialogs, capsys):
    (folder / "settings.json").write_text("{")
    assert main([]) == 1
    assert "settings.json" in capsys.readouterr().err
    assert dialogs == []


def test_no_dialog_is_tried_without_a_display(desktop, dialogs, monkeypatch, capsys):
    monkeypatch.setattr("sys.platform", "linux")
    for name in DISPLAY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 1
    assert "no display" in capsys.readouterr().err
    assert dialogs == []
