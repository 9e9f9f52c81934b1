import imagecodecs
import numpy as np
import pytest
from PIL import Image
from pydicom import uid

from radassist.errors import RadAssistError
from radassist.imaging.headers import read_header
from radassist.imaging.radiograph import Spacing, Window, load_radiograph
from radassist.imaging.sample import sample_radiograph
from tests.dicom_files import build_dicom, pattern, render, save, with_syntax, write_dicom

GREY = np.full((9, 12), 200, np.uint8)
RECTANGLE = {
    "ShutterLeftVerticalEdge": 3,
    "ShutterRightVerticalEdge": 10,
    "ShutterUpperHorizontalEdge": 2,
    "ShutterLowerHorizontalEdge": 6,
}


def load(path):
    return load_radiograph(read_header(path).images[0])


def test_the_sample_is_the_same_compressed_and_has_a_white_spine():
    shown = render(sample_radiograph())
    assert (render(sample_radiograph().with_name("RG1_J2KR.dcm")) == shown).all()
    spine, lung = shown[800:1200, 850:1000], shown[500:900, 400:600]
    assert spine.mean() > lung.mean() + 40


def test_a_narrow_window_shows_what_eight_bits_would_lose(tmp_path):
    pixels = np.array([[0, 30000, 30001, 30002, 65535]], np.uint16)
    radiograph = load(write_dicom(tmp_path / "a", pixels))
    assert radiograph.shape == (1, 5)
    assert radiograph.display(Window(30001, 2)).tolist() == [[0, 0, 128, 255, 255]]
    assert (radiograph.display(radiograph.default_window) == radiograph.display()).all()


def test_an_eight_bit_image_without_a_window_is_shown_as_it_is(tmp_path):
    dim = pattern() // 2 + 20
    assert (render(write_dicom(tmp_path / "a", dim)) == dim).all()


@pytest.mark.parametrize(
    "shutter",
    [
        {"ShutterShape": "RECTANGULAR", **RECTANGLE},
        {"ShutterShape": "POLYGONAL", "VerticesOfThePolygonalShutter": [2, 3, 2, 10, 6, 10, 6, 3]},
    ],
)
def test_a_shutter_is_black_under_every_window_and_polarity(tmp_path, shutter):
    path = write_dicom(tmp_path / "a", GREY, PhotometricInterpretation="MONOCHROME1", **shutter)
    visible = np.zeros(GREY.shape, bool)
    visible[1:6, 2:10] = True
    assert (load(path).display() == visible * 55).all()
    assert (load(path).display(Window(5000, 10)) == visible * 255).all()


def test_shutters_combine_and_take_their_stated_grey(tmp_path):
    path = write_dicom(
        tmp_path / "a",
        GREY,
        ShutterShape=["RECTANGULAR", "CIRCULAR"],
        CenterOfCircularShutter=[6, 4],
        RadiusOfCircularShutter=1,
        ShutterPresentationValue=0xFFFF,
        **RECTANGLE,
    )
    assert np.argwhere(render(path) != 255).tolist() == [[4, 3], [5, 2], [5, 3], [5, 4]]


def test_a_bitmap_shutter_covers_its_set_bits(tmp_path):
    covered = np.eye(*GREY.shape, dtype=bool)
    dataset = build_dicom(GREY, ShutterShape="BITMAP", ShutterOverlayGroup=0x6002)
    dataset.add_new(0x60020010, "US", 9)
    dataset.add_new(0x60020011, "US", 12)
    dataset.add_new(0x60023000, "OW", np.packbits(covered, bitorder="little").tobytes())
    assert (render(save(dataset, tmp_path / "a")) == ~covered * 200).all()


@pytest.mark.parametrize(
    "shutter",
    [
        {"ShutterShape": "POLYGONAL", "VerticesOfThePolygonalShutter": [1, 1]},
        {"ShutterShape": "CIRCULAR", "CenterOfCircularShutter": [90, 90]},
        {"ShutterShape": "RECTANGULAR"} | dict.fromkeys(RECTANGLE, 0),
        {"ShutterShape": "BITMAP"},
    ],
)
def test_a_malformed_shutter_hides_nothing(tmp_path, shutter):
    assert (render(write_dicom(tmp_path / "a", GREY, **shutter)) == GREY).all()


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({}, None),
        ({"PixelSpacing": [0, 0]}, None),
        ({"ImagerPixelSpacing": [0.2, 0.1]}, Spacing(0.2, 0.1, "detector")),
        ({"PixelSpacing": [0.2, 0.2]}, Spacing(0.2, 0.2, "detector")),
        ({"PixelSpacing": [1, 1], "ImagerPixelSpacing": [1, 1]}, Spacing(1, 1, "detector")),
        ({"PixelSpacing": [1, 1], "ImagerPixelSpacing": [2, 2]}, Spacing(1, 1, "calibrated")),
        (
            {"PixelSpacing": [1, 1], "PixelSpacingCalibrationType": "FIDUCIAL"},
            Spacing(1, 1, "calibrated"),
        ),
    ],
)
def test_spacing_names_its_source(tmp_path, attributes, expected):
    assert load(write_dicom(tmp_path / "a", **attributes)).spacing == expected


@pytest.mark.parametrize(
    ("attributes", "aspect"),
    [
        ({}, 1),
        ({"PixelAspectRatio": [4, 3]}, 4 / 3),
        ({"PixelAspectRatio": [0, 0]}, 1),
        ({"PixelAspectRatio": [1, 1], "ImagerPixelSpacing": [0.1, 0.2]}, 0.5),
        ({"PixelSpacing": [0.139, 0.1391]}, 1),
    ],
)
def test_a_pixel_has_its_stated_shape(tmp_path, attributes, aspect):
    assert load(write_dicom(tmp_path / "a", **attributes)).aspect == aspect


JPEG = imagecodecs.jpeg8_encode(pattern(), 100)


@pytest.mark.parametrize(
    ("dataset", "lost_bytes", "cause"),
    [
        (build_dicom(), 500, "cut short"),
        (build_dicom(pattern(400, 400)), 500, "cut short"),
        (with_syntax(build_dicom(), uid.JPEGBaseline8Bit, JPEG), 100, "cut short"),
        (with_syntax(build_dicom(), uid.JPEGBaseline8Bit, JPEG[:-100]), 0, "cut short"),
        (with_syntax(build_dicom(Rows=20), uid.JPEGBaseline8Bit, JPEG), 0, "says 40 x 20"),
        (with_syntax(build_dicom(), uid.JPEG2000, b"noise\xff\xd9"), 0, "damaged"),
        (with_syntax(build_dicom(), uid.MPEG2MPML, JPEG), 0, "not supported: MPEG2"),
        (build_dicom(PixelData=None), 0, "no pixel data"),
        (build_dicom(Rows=100), 0, "fewer pixels"),
        (build_dicom(Columns=30), 0, "more pixels"),
        (build_dicom(Rows=60000, Columns=60000), 0, "past the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, dataset, lost_bytes, cause):
    path = save(dataset, tmp_path / "broken.dcm")
    path.write_bytes(path.read_bytes()[: -lost_bytes or None])
    with pytest.raises(RadAssistError, match=f"broken.dcm: .*{cause}"):
        load(path)


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_a_cut_off_picture_is_refused(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(pattern(200, 200)).save(path)
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(RadAssistError, match=f"{name}: .*cut short"):
        load(path)


def test_another_patients_file_at_the_same_path_is_refused(tmp_path):
    path = tmp_path / "IM1"
    (header,) = read_header(write_dicom(path, SOPInstanceUID="1.2")).images
    write_dicom(path, SOPInstanceUID="1.2", PatientID="P2")
    with pytest.raises(RadAssistError, match="another image"):
        load_radiograph(header)
    path.unlink()
    with pytest.raises(RadAssistError, match="IM1: no such file"):
        load_radiograph(header)
