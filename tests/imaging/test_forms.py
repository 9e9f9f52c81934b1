"""One picture, stored in many ways, is always shown the same."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from radassist.imaging.sample import sample_radiograph
from tests.dicom_files import render, save, with_syntax, write_dicom
from tests.imaging.forms import COMPRESSED, DEEP, FORMS, PICTURES, SHOWN, twelve_bit

needs_dcmtk = pytest.mark.skipif(not shutil.which("dcmj2pnm"), reason="needs DCMTK")


def assert_shown_right(path):
    np.testing.assert_allclose(render(path).astype(int), SHOWN, atol=2)


@pytest.mark.parametrize("name", FORMS)
def test_form(tmp_path, name):
    assert_shown_right(save(FORMS[name](), tmp_path / "image"))


@pytest.mark.parametrize("name", COMPRESSED)
def test_compressed(tmp_path, name):
    assert_shown_right(save(with_syntax(*COMPRESSED[name]), tmp_path / "image"))


@pytest.mark.parametrize("name", PICTURES)
def test_picture(tmp_path, name):
    PICTURES[name](tmp_path / name)
    assert_shown_right(tmp_path / name)


@pytest.mark.parametrize(("implicit", "little"), [(True, True), (False, True), (False, False)])
def test_without_file_meta(tmp_path, implicit, little):
    dataset = twelve_bit(DEEP.astype("<u2" if little else ">u2"))
    del dataset.file_meta
    dataset.save_as(tmp_path / "image", implicit_vr=implicit, little_endian=little)
    assert_shown_right(tmp_path / "image")


def test_one_bit(tmp_path):
    white = SHOWN > 128
    packed = np.packbits(white, bitorder="little").tobytes()
    path = write_dicom(tmp_path / "a", BitsAllocated=1, BitsStored=1, PixelData=packed)
    assert (render(path) == white * 255).all()


@needs_dcmtk
@pytest.mark.parametrize(
    "command",
    [
        "dcmcjpeg +e1",
        "dcmcjpeg +el +sv 7 +fs 1 -ot",
        "dcmcjpeg +ee +q 98",
        "dcmcjpeg +eb +q 98",
        "dcmcjpeg +es +q 98",
        "dcmcjpeg +ep +q 98",
        "dcmcjpls",
        "dcmcjpls +en",
        "dcmcrle",
        "dcmconv +td",
        "dcmconv +tb",
        "dcmconv -F +ti +g -e",
    ],
)
@pytest.mark.parametrize("name", ["12 bits", "monochrome1", "rgb"])
def test_written_by_dcmtk(tmp_path, name, command):
    source = save(FORMS[name](), tmp_path / "source")
    subprocess.run([*command.split(), source, tmp_path / "image"], check=True)
    assert abs(render(tmp_path / "image").astype(int) - SHOWN).mean() <= 1


def assert_dcmtk_agrees(source, options, folder):
    subprocess.run(["dcmj2pnm", *options.split(), source, folder / "dcmtk.pnm"], check=True)
    with Image.open(folder / "dcmtk.pnm") as theirs:
        np.testing.assert_allclose(render(source).astype(int), theirs.convert("L"), atol=1)


@needs_dcmtk
@pytest.mark.parametrize(
    ("options", "name"),
    [
        (options, name)
        for options, names in {
            "+Wi 1": (
                "monochrome1",
                "monochrome1 and inverse",
                "monochrome1 off centre",
                "monochrome2 and inverse",
                "junk in the high bits",
                "value in the high bits",
                "signed, not extended",
                "falling rescale",
                "sigmoid",
                "several windows",
                "modality table",
                "big endian",
            ),
            "+Wl 1": (
                "voi table",
                "voi table of 14 bits",
                "voi table of packed bytes",
                "voi table from below zero",
                "monochrome1 voi table",
            ),
            "+Wm": ("16 bits without a window", "32 bits"),
            "": ("rgb by plane", "ybr", "ybr 422", "palette"),
        }.items()
        for name in names
    ],
)
def test_dcmtk_renders_a_form_alike(tmp_path, options, name):
    assert_dcmtk_agrees(save(FORMS[name](), tmp_path / "image"), options, tmp_path)


@needs_dcmtk
@pytest.mark.parametrize("name", ["RG1_UNCR.dcm", "RG3_UNCR.dcm"])
def test_dcmtk_renders_a_real_radiograph_alike(tmp_path, name):
    assert_dcmtk_agrees(sample_radiograph().with_name(name), "+Wi 1", tmp_path)
