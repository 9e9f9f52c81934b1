import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from pydicom import dcmread

from radassist.cli.main import main
from radassist.errors import RadAssistError
from radassist.records.audit import audit_trail
from radassist.records.entries import Work
from radassist.records.store import Records
from radassist.reporting.report import Report
from radassist.workflow import exporting
from tests import signed_reports as reports
from tests.checkers import pdf_text
from tests.signed_reports import SIGNS, TEXT

UNSIGNED = "Unsigned draft, not for clinical use"


@pytest.fixture
def study(tmp_path):
    return reports.write_study(tmp_path)


@pytest.fixture
def records(study):
    records = Records()
    records.add_studies([study])
    yield records
    records.close()


@pytest.fixture
def signed(records, study):
    records.reports.sign(study.key, reports.signed())


@pytest.fixture
def unsigned(records, study):
    records.reports.save_work(study.key, Work(report=Report(TEXT)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def export(format, path, *options, accession="A1"):
    return main(["export", accession, "--format", format, "-o", str(path), *options])


def exports(records):
    return [e.action for e in audit_trail(records.database) if e.action.startswith("exported")]


def in_new_process(code, *arguments):
    """With no display, and no platform chosen for Qt."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", f"import sys; from radassist.cli.main import main; {code}"]
    return subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("format", "mark"),
    [
        ("txt", b"Radiology report\n"),
        ("pdf", b"/Subtype /Image"),
        ("dicom-pdf", b"application/pdf"),
        ("sr", b"Impressions"),
        ("hl7", b"ORU^R01"),
        ("fhir", b'"DiagnosticReport"'),
    ],
)
def test_each_format_is_written_for_its_owner_and_audited(records, signed, out, format, mark):
    out.write_text("An older file that anyone can read.")
    assert export(format, out) == 0
    assert mark in out.read_bytes()
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert exports(records) == [f"exported {format}"]


def test_key_images_are_chosen_by_format_or_option(signed, out):
    for format, options, shown in [
        ("dicom-pdf", [], False),
        ("dicom-pdf", ["--key-images"], True),
        ("pdf", ["--no-key-images"], False),
    ]:
        export(format, out, *options)
        assert (b"/Subtype /Image" in out.read_bytes()) is shown


def test_key_images_go_to_a_folder(signed, out):
    assert export("key-images", out) == 0
    (path,) = out.iterdir()
    assert dcmread(path).ImageComments.startswith("Pleural effusion, left")


def test_a_pdf_needs_no_display(signed, out, tmp_path):
    arguments = ("export", "A1", "--format", "pdf", "-o", out)
    result = in_new_process(
        "code = main(); sys.exit(code or 'highdicom' in sys.modules)", *arguments
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert SIGNS in pdf_text(out.read_bytes(), tmp_path)


def test_text_loads_neither_qt_nor_highdicom(signed, out):
    code = "main(); print({'PySide6', 'highdicom', 'onnxruntime'} & set(sys.modules))"
    assert in_new_process(code, "export", "A1", "--format", "txt", "-o", out).stdout == "set()\n"


def test_unsigned_text_is_headed_so(records, unsigned, out, tmp_path):
    assert export("txt", out) == 0
    text = out.read_text(encoding="utf-8")
    assert text.startswith(f"{UNSIGNED}\n")
    assert TEXT in text
    assert "Signed by" not in text
    assert export("pdf", out) == 0
    assert pdf_text(out.read_bytes(), tmp_path).startswith(UNSIGNED)
    assert exports(records) == ["exported unsigned txt", "exported unsigned pdf"]


@pytest.mark.parametrize("format", ["dicom-pdf", "sr", "hl7", "fhir", "key-images"])
def test_unsigned_text_goes_to_no_format_that_a_system_files(unsigned, out, format, capsys):
    assert export(format, out) == 1
    assert "signed" in capsys.readouterr().err
    assert not out.exists()


def test_an_unsigned_addendum_is_kept_apart_from_the_report(records, signed, study, out, capsys):
    records.reports.save_addendum(study.key, "Half a thought")
    export("txt", out)
    assert b"Half a thought" not in out.read_bytes()
    assert "--unsigned" in capsys.readouterr().err
    export("txt", out, "--unsigned")
    text = out.read_text(encoding="utf-8")
    assert text.startswith(UNSIGNED)
    assert "Half a thought" in text


def test_no_report_and_no_single_study_are_errors(records, out, tmp_path, capsys):
    assert export("txt", out) == 1
    assert "no report yet" in capsys.readouterr().err
    assert export("txt", out, accession="A2") == 1
    assert "No study" in capsys.readouterr().err
    records.add_studies([reports.write_study(tmp_path / "other", PatientID="P2")])
    assert export("txt", out) == 1
    assert "2 studies" in capsys.readouterr().err
    assert not out.exists()


def test_it_replaces_no_folder_image_or_records(records, signed, study, tmp_path):
    image = Path(study.images[0].path)
    before = image.read_bytes()
    for path in (tmp_path, image, records.database.path):
        assert export("sr", path) == 1
    assert image.read_bytes() == before
    assert exports(records) == []


def test_a_failed_write_keeps_the_old_file(records, signed, out, monkeypatch, capsys):
    def full(_):
        raise OSError(28, "No space left on device")

    out.write_text("Before")
    monkeypatch.setattr(os, "fsync", full)
    assert export("txt", out) == 1
    assert "No space left" in capsys.readouterr().err
    assert out.read_text() == "Before"
    assert not list(out.parent.glob(".*"))
    assert exports(records) == []


def test_text_is_saved_even_when_the_records_are_full(unsigned, out, monkeypatch, capsys):
    def full(*_):
        raise RadAssistError("The disk is full.")

    monkeypatch.setattr(exporting, "audit", full)
    assert export("txt", out) == 1
    assert "saved, but not audited" in capsys.readouterr().err
    assert TEXT in out.read_text(encoding="utf-8")
