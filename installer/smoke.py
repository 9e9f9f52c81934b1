"""`python -m installer.smoke PROGRAM SCRATCH` uses an installed RadAssist as a reader would.

The program gets an empty PATH, so it can find no Python but its own.
"""

import json
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import pydicom
from pypdf import PdfReader

from radassist.imaging.sample import sample_radiograph

ACCESSION = "SMOKE"
FINDINGS = "The lungs are clear."
PATIENCE_SECONDS = 180


class Installation:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program, self.scratch, self.home = program, scratch, scratch / "home"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "QT_", "LD_"))}
        self.environment = kept | {"PATH": str(scratch / "empty"), "RADASSIST_HOME": str(self.home)}

    def start(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        command = [self.program, *arguments]
        return subprocess.Popen(
            command, env=self.environment, cwd=self.scratch, stdout=subprocess.PIPE
        )

    def run(self, *arguments: str | Path) -> str:
        process = self.start(*arguments)
        output = process.communicate(timeout=PATIENCE_SECONDS)[0].decode()
        assert process.returncode == 0, f"{arguments} ended with {process.returncode}:\n{output}"
        return output

    def export(self, form: str) -> Path:
        path = self.scratch / f"report.{form}"
        self.run("export", ACCESSION, "--format", form, "-o", path)
        return path

    def stored_drafts(self) -> list[str]:
        address = f"{(self.home / 'records.sqlite3').as_uri()}?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as db:
            return [status for (status,) in db.execute("SELECT status FROM drafts")]
        return []


def write_compressed_chest(folder: Path) -> Path:
    dataset = pydicom.dcmread(sample_radiograph().with_name("RG1_J2KR.dcm"))
    assert dataset.file_meta.TransferSyntaxUID == pydicom.uid.JPEG2000Lossless
    dataset.AccessionNumber = ACCESSION
    folder.mkdir()
    dataset.save_as(folder / "chest.dcm")
    return folder / "chest.dcm"


def draft_in_window(app: Installation, chest: Path) -> None:
    window, deadline = app.start(chest), time.monotonic() + PATIENCE_SECONDS
    try:
        while not app.stored_drafts():
            assert window.poll() is None, f"the window ended with {window.returncode}"
            assert time.monotonic() < deadline, "the window made no draft"
            time.sleep(0.5)
        time.sleep(3)  # The last menus are loaded only after the first draft is shown.
        assert window.poll() is None, f"the window ended with {window.returncode}"
    finally:
        window.terminate()
        window.wait(PATIENCE_SECONDS)
    assert window.returncode == 0 or sys.platform == "win32"  # There, it is killed.
    assert app.stored_drafts() == ["drafted"]
    log = (app.home / "diagnostics.log").read_text("utf-8")
    assert not log, log


def use(app: Installation) -> Iterator[str]:
    chest = write_compressed_chest(app.scratch / "Röntgen images")
    print(app.run("doctor"), end="")
    yield "The doctor finds nothing wrong"

    draft = json.loads(app.run("draft", "--json", chest))
    assert draft["status"] == "drafted", draft
    assert {sentence["section"] for sentence in draft["sentences"]} == {"findings", "impression"}
    yield f"A JPEG 2000 chest is drafted, on the {draft['device']}"

    draft_in_window(app, chest)
    yield "The window opens it and drafts it"

    table = app.scratch / "reports.csv"
    table.write_text(f"accession,findings,impression,reader\n{ACCESSION},{FINDINGS},Normal.,Test\n")
    app.run("import-reports", table, "--images", chest.parent)
    assert FINDINGS in " ".join(PdfReader(app.export("pdf")).pages[0].extract_text().split())
    report = pydicom.dcmread(app.export("sr"))
    assert report.Modality == "SR"
    assert any(FINDINGS in str(element.value) for element in report.iterall() if element.VR == "UT")
    assert pydicom.dcmread(app.export("dicom-pdf")).EncapsulatedDocument.startswith(b"%PDF")
    for form in ("txt", "hl7", "fhir"):
        assert ACCESSION in app.export(form).read_text("utf-8")
    yield "Its signed report is exported as a PDF, an SR and every other format"

    app.run("export-training", app.scratch / "training")
    assert list((app.scratch / "training").rglob("*.png"))
    yield "It is exported for training"


if __name__ == "__main__":
    for done in use(Installation(*(Path(argument).absolute() for argument in sys.argv[1:]))):
        print(f"ok  {done}", flush=True)
