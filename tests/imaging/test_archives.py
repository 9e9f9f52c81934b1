"""ZIPs and patient CDs."""

import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest
from imagecodecs import png_encode
from pydicom.fileset import FileSet

from radassist.errors import RadAssistError
from radassist.imaging.listing import find_studies
from radassist.imaging.originals import read_bytes
from radassist.imaging.radiograph import load_radiograph
from tests.dicom_files import build_dicom, encoded, pattern, zipped

IMAGE = encoded(build_dicom())
OTHER = encoded(build_dicom(255 - pattern(), PatientID="P2"))
PICTURE = bytes(png_encode(pattern(200, 200)))
ICON = bytes(png_encode(pattern(32, 32)))


@pytest.fixture
def listed(tmp_path):
    """The images and the problems of a ZIP, by their paths inside it."""

    def run(content):
        archive = tmp_path / "a.zip"
        archive.write_bytes(content)
        listing = find_studies([archive])
        images = [image for study in listing.studies for image in study.images]
        return (
            {Path(image.path).relative_to(archive).as_posix(): image for image in images},
            {p.path.relative_to(archive).as_posix(): p.cause for p in listing.problems},
        )

    return run


def nest(content, levels):
    for _ in range(levels):
        content = zipped({"in": content})
    return content


@pytest.mark.parametrize(
    "method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
def test_images_open_from_a_zip_and_the_zips_in_it(listed, method):
    files = {
        "DICOM/": b"",
        "DICOM/IM1": IMAGE,
        "more.zip": zipped({"IM2": OTHER, "copy": IMAGE, "chest.png": PICTURE}, method),
        "letter.txt": b"Dear colleague",
        "__MACOSX/._IM1.dcm": b"\0\5\26\7",
    }
    images, problems = listed(zipped(files, method))
    assert (list(images), problems) == (["DICOM/IM1", "more.zip/IM2", "more.zip/chest.png"], {})
    assert (load_radiograph(images["DICOM/IM1"]).display() == pattern()).all()
    assert (load_radiograph(images["more.zip/chest.png"]).display() == pattern(200, 200)).all()
    assert read_bytes(images["more.zip/IM2"]) == OTHER


def test_an_image_in_a_zip_opens_in_a_later_process(listed):
    images, _ = listed(zipped({"胸部/b.zip": zipped({"IM1": IMAGE})}))
    script = """
import sys, msgspec
from radassist.imaging.radiograph import ImageHeader, load_radiograph
header = msgspec.json.decode(sys.stdin.buffer.read(), type=ImageHeader)
sys.stdout.buffer.write(load_radiograph(header).display().tobytes())
"""
    stored = msgspec.json.encode(images["胸部/b.zip/IM1"])
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=stored) == pattern().tobytes()
    )


def test_a_replaced_zip_is_not_shown_under_the_old_name(listed):
    images, _ = listed(zipped({"IM1": IMAGE}))
    listed(zipped({"first": b"", "IM1": OTHER}))
    with pytest.raises(RadAssistError, match="another image"):
        load_radiograph(images["IM1"])


@pytest.mark.parametrize("name", ["../../IM1", "/IM1", "..\\..\\IM1", "./.. /IM1"])
def test_no_name_leads_out_of_the_zip_and_nothing_is_written(listed, tmp_path, name):
    images, _ = listed(zipped({name: IMAGE}))
    assert read_bytes(images["IM1"]) == IMAGE
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_entries_with_one_name_are_both_kept(listed):
    images, _ = listed(zipped({"IM1": IMAGE, "../IM1": OTHER}))
    assert list(map(read_bytes, images.values())) == [IMAGE, OTHER]


@pytest.mark.parametrize(
    ("written", "shown"),
    [("Zoë".encode(), "Zoë"), ("Zoë".encode("cp437"), "Zoë"), ("胸部".encode("shift_jis"), "ï╣òö")],
)
def test_a_name_need_not_say_its_encoding(listed, written, shown):
    stand_in = "Q#Q#"[: len(written)]
    images, _ = listed(
        zipped({stand_in: IMAGE}, zipfile.ZIP_STORED).replace(stand_in.encode(), written)
    )
    assert read_bytes(images[shown]) == IMAGE


def test_a_name_that_is_wrongly_marked_as_utf8_still_opens(listed):
    images, _ = listed(zipped({"Zoë": IMAGE}).replace("Zoë".encode(), b"Zo\xeb_"))
    assert list(map(read_bytes, images.values())) == [IMAGE]


def test_nesting_has_a_limit(listed):
    images, problems = listed(zipped({"deep": nest(IMAGE, 3), "deeper": nest(OTHER, 4)}))
    assert list(images) == ["deep/in/in/in"]
    assert problems == {"deeper/in/in/in": "ZIPs are nested past the limit of 4 levels"}


def with_field(content, offset, value):
    """Change the last record of a ZIP's directory (APPNOTE 4.3.12)."""
    start = content.rindex(b"PK\1\2") + offset
    return content[:start] + value + content[start + len(value) :]


ONE = zipped({"IM1": IMAGE})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ONE[:-30], "cut short"),
        (with_field(ONE, 8, b"\1\0"), "password"),
        (with_field(ONE, 10, b"\x09\0"), "not supported: unpack"),
        (with_field(ONE, 16, b"crc!"), "damaged"),
        (with_field(ONE, 24, (4_000_000_000).to_bytes(4, "little")), "4,000 MB is past the limit"),
        (with_field(ONE, 24, (600).to_bytes(4, "little")), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_named_with_its_cause(listed, content, cause):
    images, problems = listed(content)
    (problem,) = problems.values()
    assert (images, cause in problem) == ({}, True), problem


def test_too_many_entries_are_refused(listed, monkeypatch):
    monkeypatch.setattr("radassist.imaging.sources.MAX_ENTRIES", 5)
    three = zipped(dict.fromkeys("abc", b""))
    assert "number of files" in listed(zipped(dict.fromkeys("abcdef", b"")))[1]["."]
    assert "number of files" in listed(zipped({"x": three, "y": three}))[1]["y"]


@pytest.fixture
def disc(tmp_path):
    """As a department burns it, with a real DICOMDIR and a viewer."""
    folder = tmp_path / "disc"
    files = FileSet()
    numbers = {"StudyTime": "0900", "StudyID": "1", "SeriesNumber": 1, "InstanceNumber": 1}
    files.add(build_dicom(**numbers))
    files.write(folder)
    for name, content in {
        "AUTORUN.INF": b"[autorun]",
        "logo.png": PICTURE,
        "IHE_PDI/IM1.png": PICTURE,
        "viewer/viewer.exe": b"MZ" + bytes(200),
        "viewer/splash.jpg": b"",
        "viewer/skin.zip": zipped({"button.png": PICTURE}),
        "viewer/core.jar": zipped({"META-INF/MANIFEST.MF": b"", "sample.dcm": OTHER}),
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("given", ["disc", "disc/DICOMDIR", "disc.zip"])
def test_a_read_only_disc_gives_its_study_and_nothing_else(disc, tmp_path, given):
    before = contents(disc)
    (tmp_path / "disc.zip").write_bytes(zipped(before))
    for path in (disc, *disc.rglob("*")):
        path.chmod(0o555)
    listing = find_studies([tmp_path / given])
    ((image,),) = [study.images for study in listing.studies]
    assert (load_radiograph(image).display() == pattern()).all()
    assert (listing.problems, contents(disc)) == ([], before)


def test_a_picture_on_a_disc_opens_when_it_is_named(disc):
    assert len(find_studies([disc / "IHE_PDI" / "IM1.png"]).studies) == 1


def test_without_a_dicomdir_only_icons_and_documents_are_skipped(listed):
    letter = zipped({"[Content_Types].xml": b"", "word/media/logo.png": PICTURE})
    files = {"IM1": IMAGE, "chest.png": PICTURE, "icon.png": ICON, "letter.docx": letter}
    assert list(listed(zipped(files))[0]) == ["IM1", "chest.png"]
    assert list(listed(zipped({"small.png": ICON}))[0]) == ["small.png"]
