import csv
import io
import json

import pytest
from PIL import Image

from radassist.cli.main import main
from radassist.imaging.sample import sample_radiograph
from radassist.language.tags import TAGS
from tests.dicom_files import STUDY_UID, chest, write_dicom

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
