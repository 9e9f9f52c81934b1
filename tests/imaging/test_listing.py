import os
import shutil
import sys
from datetime import date, time
from pathlib import Path

import msgspec
import pytest
from imagecodecs import jpeg8_encode
from PIL import Image
from pydicom import uid

from radassist.imaging.listing import find_studies
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Patient, Priority, Study
from tests.dicom_files import build_dicom, item, pattern, save, with_syntax, write_dicom

NOBODY = {"PatientID": None, "PatientName": None}


def names(study):
    return [Path(image.path).name for image in study.images]


def only_study(folder, **attributes):
    (study,) = find_studies([write_dicom(folder / "a", **attributes)]).studies
    return study


def test_nested_images_group_into_studies_and_other_files_are_skipped(tmp_path):
    write_dicom(tmp_path / "胸部 x" / "IM1", AccessionNumber=None)
    write_dicom(tmp_path / "胸部 x" / "deeper" / "IM2", PatientName="SAMPLE^ADULT^^")
    write_dicom(tmp_path / "other.txt", StudyInstanceUID="1.2")
    write_dicom(tmp_path / "sr.dcm", SOPClassUID=uid.XRayRadiationDoseSRStorage, Rows=None)
    write_dicom(tmp_path / "dose.dcm", SOPClassUID=uid.RTDoseStorage)
    (tmp_path / "letter.txt").write_text("Dear colleague")
    (tmp_path / "._IM1.dcm").write_bytes(b"\0\5\26\7")
    listing = find_studies([tmp_path])
    assert [names(study) for study in listing.studies] == [["other.txt"], ["IM1", "IM2"]]
    assert listing.studies[1].accession == "A1"
    assert listing.problems == []


def test_a_dicomdir_stands_for_its_folder(tmp_path):
    write_dicom(tmp_path / "DICOM" / "IM1")
    index = write_dicom(tmp_path / "DICOMDIR", SOPClassUID=uid.MediaStorageDirectoryStorage)
    listing = find_studies([index])
    assert ([names(study) for study in listing.studies], listing.problems) == ([["IM1"]], [])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"PatientID": "P2"}),
        ({}, {"PatientName": "Sample^Other"}),
        ({"IssuerOfPatientID": "north"}, {"IssuerOfPatientID": "south"}),
        ({"PatientBirthDate": "19500101"}, {"PatientBirthDate": "19800101"}),
        (NOBODY, NOBODY | {"AccessionNumber": "A2"}),
        (
            NOBODY | {"StudyInstanceUID": None},
            NOBODY | {"StudyInstanceUID": None, "pixels": 255 - pattern()},
        ),
    ],
)
def test_two_patients_are_never_merged_though_they_share_every_uid(tmp_path, first, second):
    shared = {"SOPInstanceUID": "1.2", "SeriesInstanceUID": "1.3"}
    write_dicom(tmp_path / "a", **shared, **first)
    write_dicom(tmp_path / "b", **shared, **second)
    one, other = find_studies([tmp_path]).studies
    assert one.key != other.key


def test_pictures_that_share_a_name_are_separate_studies(tmp_path):
    for folder, pixels in (("a", pattern()), ("b", 255 - pattern())):
        (tmp_path / folder).mkdir()
        Image.fromarray(pixels).save(tmp_path / folder / "chest.png")
    one, other = find_studies([tmp_path]).studies
    assert one.accession == other.accession == "chest.png"
    assert one.key != other.key
    moved = (tmp_path / "a").rename(tmp_path / "moved")
    assert find_studies([moved]).studies[0].key == one.key


def test_the_key_never_changes_between_releases(tmp_path):
    study = only_study(tmp_path, SOPInstanceUID="1", SeriesInstanceUID="2")
    assert study.key == "4d5f5dacceb4576d805f1475629c9426"
    assert study.images[0].fingerprint == "311d315d821fef6191cffc8353b68a74"


def test_a_duplicate_counts_once_and_a_cut_off_copy_is_named(tmp_path):
    whole = write_dicom(tmp_path / "b")
    shutil.copy(whole, tmp_path / "c")
    (tmp_path / "a").write_bytes(whole.read_bytes()[:-500])
    listing = find_studies([tmp_path, whole])
    assert [names(study) for study in listing.studies] == [["b"]]
    assert [problem.path.name for problem in listing.problems] == ["a"]


def test_bad_files_are_named_and_the_rest_still_open(tmp_path):
    good = write_dicom(tmp_path / "good")
    (tmp_path / "empty.dcm").touch()
    (tmp_path / "text.dcm").write_text("Dear colleague " * 20)
    (tmp_path / "stump").write_bytes(good.read_bytes()[:400])
    report = write_dicom(tmp_path / "report", SOPClassUID=uid.BasicTextSRStorage)
    listing = find_studies([tmp_path, tmp_path / "missing", report])
    assert [names(study) for study in listing.studies] == [["good"]]
    assert {problem.path.name: problem.cause for problem in listing.problems} == {
        "empty.dcm": "the file is empty",
        "text.dcm": "it is not a DICOM, PNG, JPEG, TIFF or ZIP file",
        "stump": "its header is cut short or damaged: it gives no image size",
        "missing": "no such file or directory",
        "report": "it is a DICOM Basic Text SR, not an image",
    }
    assert str(listing.problems[0]) == f"{tmp_path / 'empty.dcm'}: the file is empty"


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and byte file names")
def test_odd_entries_do_not_hang_the_listing_and_any_name_can_be_stored(tmp_path):
    write_dicom(tmp_path / os.fsdecode(b"M\xfcller") / "good")
    Image.fromarray(pattern(130, 130)).save(tmp_path / os.fsdecode(b"\xe9.png"))
    (tmp_path / os.fsdecode(b"\xe9.dcm")).touch()
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    listing = find_studies([tmp_path])
    stored = msgspec.json.decode(msgspec.json.encode(listing.studies), type=list[Study])
    assert [load_radiograph(study.images[0]).shape for study in stored] == [(130, 130), (48, 40)]
    assert stored[0].accession == "\\udce9.png"
    assert list(map(str, listing.problems)) == [f"{tmp_path}/\\udce9.dcm: the file is empty"]


def test_listing_reports_progress_and_can_be_cancelled(tmp_path):
    for name in "abcd":
        write_dicom(tmp_path / name)
    counts = []
    listing = find_studies([tmp_path], lambda *count: counts.append(count), lambda: len(counts) > 1)
    assert counts == [(1, 4), (2, 4)]
    assert (names(listing.studies[0]), listing.cancelled) == (["a", "b"], True)
    assert find_studies([tmp_path], cancelled=lambda: True).cancelled
    assert not find_studies([tmp_path]).cancelled


def test_a_study_holds_its_header_as_plain_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = only_study(
        Path(),
        SpecificCharacterSet="ISO_IR 144",
        PatientName="Иванова^Анна",
        PatientBirthDate="19700102",
        PatientSex="F",
        StudyTime="093005.25",
        SeriesDescription="Portable",
        ViewPosition="AP",
        PatientOrientation=["L", "F"],
        SOPClassUID=uid.DigitalXRayImageStorageForProcessing,
        RequestAttributesSequence=[item(ReasonForTheRequestedProcedure="Cough")],
    )
    assert study.patient == Patient("P1", "", "Иванова^Анна", date(1970, 1, 2), "F")
    assert (study.study_date, study.study_time) == (date(2026, 3, 14), time(9, 30, 5))
    assert study.indication == "Cough"
    (image,) = study.images
    assert image.path == str(tmp_path / "a")
    assert (image.description, image.view_position) == ("Portable", "AP")
    assert (image.orientation, image.for_processing) == (("L", "F"), True)
    assert msgspec.json.decode(msgspec.json.encode(study), type=Study) == study


@pytest.mark.filterwarnings("ignore:Invalid value")
@pytest.mark.parametrize(
    ("attributes", "years"),
    [
        ({"PatientAge": "018M"}, 1.5),
        ({"PatientAge": "62"}, 62),
        ({"PatientAge": None, "PatientBirthDate": "20160314"}, 10),
        ({"PatientAge": "old", "PatientBirthDate": "00000000"}, None),
    ],
)
def test_age(tmp_path, attributes, years):
    assert only_study(tmp_path, **attributes).age_years == pytest.approx(years, abs=0.01)


@pytest.mark.parametrize(("stated", "species"), [("Homo sapiens", ""), ("Canine", "Canine")])
def test_only_an_animal_has_a_species(tmp_path, stated, species):
    assert only_study(tmp_path, PatientSpeciesDescription=stated).species == species


@pytest.mark.parametrize(
    ("character_set", "name"),
    [
        ("ISO_IR 100", "Müller^Zoë"),
        ("ISO_IR 127", "قباني^لنزار"),
        ("GB18030", "Wang^XiaoDong=王^小东"),
        (["", "ISO 2022 IR 87"], "Yamada^Tarou=山田^太郎"),
        (["", "ISO 2022 IR 149"], "Hong^Gildong=洪^吉洞=홍^길동"),
    ],
)
def test_character_sets(tmp_path, character_set, name):
    study = only_study(tmp_path, SpecificCharacterSet=character_set, PatientName=name)
    assert study.patient.name == name


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_name_is_read_though_its_character_set_is_not_given(tmp_path, encoding):
    study = only_study(tmp_path, SpecificCharacterSet=None, PatientName="Zoë".encode(encoding))
    assert study.patient.name == "Zoë"


def test_two_exposures_that_share_every_uid_are_both_kept(tmp_path):
    shared = {"SOPInstanceUID": "1.2", "SeriesInstanceUID": "1.3"}
    for name, pixels in {"a": pattern(), "b": 255 - pattern(), "c": 255 - pattern()}.items():
        write_dicom(tmp_path / name, pixels, **shared)
    (study,) = find_studies([tmp_path]).studies
    assert [load_radiograph(image).display()[0, 0] for image in study.images] == [0, 255]


def test_a_compressed_copy_of_an_instance_counts_once(tmp_path):
    dataset = build_dicom()
    save(dataset, tmp_path / "plain")
    save(
        with_syntax(dataset, uid.JPEGBaseline8Bit, jpeg8_encode(pattern(), 80)), tmp_path / "lossy"
    )
    assert [names(study) for study in find_studies([tmp_path]).studies] == [["plain"]]


def test_the_most_urgent_priority_and_the_order_are_read(tmp_path):
    request = item(RequestedProcedurePriority="STAT", RequestedProcedureID="R7")
    write_dicom(tmp_path / "a")
    write_dicom(tmp_path / "b", RequestAttributesSequence=[request])
    (study,) = find_studies([tmp_path]).studies
    assert (study.priority, study.procedure_id) == (Priority.STAT, "R7")
