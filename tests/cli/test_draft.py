import csv
import io
import json
import shutil
import tempfile

import numpy as np
import pytest
from imagecodecs import jpeg8_encode
from PIL import Image
from pydicom import uid

from radassist.cli.main import main
from radassist.drafting.drafter import drafter_names
from radassist.drafting.manifest import MANIFEST
from radassist.drafting.model import Model
from radassist.imaging.headers import read_header
from radassist.imaging.sample import sample_radiograph
from radassist.language.slots import Style
from radassist.language.tags import TAGS, Organ
from radassist.locations import shipped
from radassist.records.models import ModelVersions
from tests.dicom_files import (
    STUDY_UID,
    build_dicom,
    chest,
    encoded,
    save,
    with_syntax,
    write_dicom,
    zipped,
)
from tests.imaging.forms import SQUARES, curved, monochrome1, twelve_bit, words

HEADING = "Unsigned draft, not for clinical use"
LIMB = sample_radiograph().with_name("RG3_UNCR.dcm")


@pytest.fixture
def draft(capsys):
    def run(*arguments):
        status = main(["draft", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def parse(output):
    return [json.loads(line) for line in output.splitlines()]


def test_json_has_every_tag_and_stores_nothing(draft, home):
    path = sample_radiograph().with_name("RG1_J2KR.dcm")
    status, output, errors = draft(path, "--json")
    (study,) = parse(output)
    assert (status, errors) == (0, "")
    assert (study["status"], study["reason"], study["forced"]) == ("drafted", None, False)
    assert study["images"] == [{"path": str(path), "view": "frontal"}]
    assert [finding["tag"] for finding in study["findings"]] == list(TAGS)
    for finding in study["findings"]:
        assert all(0 <= value <= 1 for value in (finding["probability"], *finding["peak"]))
    present = {finding["tag"] for finding in study["findings"] if finding["state"] == "present"}
    asserted = {tag for s in study["sentences"] if s["abnormal"] for tag in s["tags"]}
    assert asserted == present
    assert {sentence["section"] for sentence in study["sentences"]} == {"findings", "impression"}
    assert not home.exists()


def test_unreadable_files_are_named_and_the_rest_is_drafted(draft, tmp_path):
    write_dicom(tmp_path / "a.dcm", chest())
    write_dicom(tmp_path / "b.dcm", PixelData=None, StudyInstanceUID="1.2")
    (tmp_path / "c.dcm").touch()
    status, output, errors = draft(tmp_path, "--json")
    studies = parse(output)
    assert status == 1
    assert [(study["study"], study["status"], len(study["images"])) for study in studies] == [
        (STUDY_UID, "drafted", 1),
        ("1.2", "unreadable", 1),
        ("c.dcm", "unreadable", 1),
    ]
    assert errors.splitlines() == [
        f"radassist: {tmp_path / 'b.dcm'}: it has no pixel data",
        f"radassist: {tmp_path / 'c.dcm'}: the file is empty",
    ]


def test_a_declined_study_is_no_error_and_can_be_forced(draft):
    status, output, _ = draft(LIMB, "--json")
    (declined,) = parse(output)
    assert (status, declined["status"], declined["sentences"]) == (0, "declined", [])
    (forced,) = parse(draft(LIMB, "--json", "--force")[1])
    assert (forced["status"], forced["forced"]) == ("drafted", True)
    assert forced["reason"] == declined["reason"]
    assert "FORCED" in draft(LIMB, "--force")[1]


def test_text_heads_every_study_as_unsigned(draft, tmp_path):
    write_dicom(tmp_path / "a.dcm", chest(), PatientName="Müller^Zoë")
    Image.fromarray(chest()).save(tmp_path / "b.png")
    status, output, _ = draft(tmp_path)
    lines = output.splitlines()
    assert (status, lines[0]) == (0, HEADING)
    assert lines.count(HEADING) == lines.count("FINDINGS") == lines.count("IMPRESSION") == 2
    assert "Müller Zoë" in output


def test_csv_has_a_row_for_each_study_and_no_formula(draft, tmp_path):
    write_dicom(tmp_path / "a.dcm", chest(), AccessionNumber="=1+1;@A1")
    Image.fromarray(chest()).save(tmp_path / "-2+3.png")
    rows = list(csv.DictReader(io.StringIO(draft(tmp_path, "--csv")[1])))
    assert [row["accession"] for row in rows] == ["'-2+3.png", "'=1+1;'@A1"]
    assert rows[0]["study"] == "'-2+3.png"
    assert rows[0]["notice"] == HEADING
    assert rows[0]["impression"]
    assert rows[0]["cardiomegaly_probability"] == rows[1]["cardiomegaly_probability"] != ""


def test_a_folder_without_images_is_an_error(draft, tmp_path):
    assert draft(tmp_path, "--json") == (1, "", f"radassist: no images found in {tmp_path}\n")


def test_a_wrong_model_folder_is_named(draft, tmp_path):
    status, output, errors = draft(sample_radiograph(), "--model", tmp_path)
    assert (status, output) == (1, "")
    assert str(tmp_path) in errors


def test_a_zip_is_drafted_without_writing_anything(draft, tmp_path, home, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no such folder"))
    two_frames = build_dicom(chest(), NumberOfFrames=2, PixelData=chest().tobytes() * 2)
    archive = tmp_path / "a.zip"
    archive.write_bytes(zipped({"b.zip": zipped({"IM1": encoded(two_frames)})}))
    status, output, _ = draft(archive, "--json")
    (study,) = parse(output)
    assert (status, study["status"]) == (0, "drafted")
    assert f"{archive / 'b.zip' / 'IM1'}: only the first of 2 frames is shown" in study["warnings"]
    assert (list(tmp_path.iterdir()), home.exists()) == ([archive], False)


def test_every_form_gets_the_same_probabilities(draft, tmp_path):
    levels = chest() / 255
    deep, rooted = words(levels * 4095), words(np.sqrt(levels) * 4095)
    forms = [
        build_dicom(chest()),
        monochrome1(4095 - deep),
        curved(SQUARES >> 4, 12, rooted),
        with_syntax(twelve_bit(deep), uid.JPEGExtended12Bit, jpeg8_encode(deep, 98)),
    ]
    for number, form in enumerate(forms):
        form.StudyInstanceUID = f"1.{number}"
        save(form, tmp_path / str(number))
    studies = parse(draft(tmp_path, "--json")[1])
    plain, *others = [[f["probability"] for f in study["findings"]] for study in studies]
    assert others == [pytest.approx(plain, abs=0.05)] * 3


@pytest.mark.parametrize("name", drafter_names(shipped("models")))
def test_a_drafter_is_chosen_by_name(draft, tmp_path, name):
    (study,) = parse(draft(write_dicom(tmp_path / "a", chest()), "--json", "--drafter", name)[1])
    assert (study["status"], study["model"]) == ("drafted", Model(drafter=name).version)


def test_an_unknown_drafter_is_refused_with_the_choices(draft, model):
    status, output, errors = draft(sample_radiograph(), "--drafter", "poet")
    assert (status, output) == (1, "")
    assert "no drafter poet" in errors
    assert model.manifest.drafter in errors


@pytest.mark.parametrize("style", [Style.CONCISE, Style.STRUCTURED])
def test_the_style_reaches_the_draft(draft, tmp_path, model, style):
    path = write_dicom(tmp_path / "a", chest())
    (study,) = parse(draft(path, "--json", "--style", style)[1])
    expected = model.draft(read_header(path), style=style).sentences
    assert [sentence["text"] for sentence in study["sentences"]] == [s.text for s in expected]


def test_structured_findings_are_labelled_by_organ(draft, tmp_path):
    output = draft(write_dicom(tmp_path / "a", chest()), "--style", "structured")[1]
    findings = output.partition("FINDINGS\n")[2].partition("\n\n")[0]
    labels = [line.partition(":")[0].lower() for line in findings.splitlines()]
    assert labels == [organ for organ in Organ if organ in labels] != []


def test_the_active_model_drafts_unless_another_is_named(draft, tmp_path, model):
    folder = shutil.copytree(model.folder, tmp_path / "site")
    manifest = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"name": "site"}))
    versions = ModelVersions()
    active = versions.activate(versions.add(folder))
    path = write_dicom(tmp_path / "a")
    assert parse(draft(path, "--json")[1])[0]["model"] == active != model.version
    assert parse(draft(path, "--json", "--model", model.folder)[1])[0]["model"] == model.version
