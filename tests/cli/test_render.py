import pytest
from PIL import Image

from radassist.cli.main import main
from tests.dicom_files import build_dicom, encoded, zipped


@pytest.mark.parametrize(
    ("ratio", "size"), [([1, 1], (40, 48)), ([2, 1], (40, 96)), ([1, 2], (80, 48))]
)
def test_an_image_in_a_zip_is_written_in_its_true_proportions(tmp_path, ratio, size):
    (tmp_path / "a.zip").write_bytes(zipped({"IM1": encoded(build_dicom(PixelAspectRatio=ratio))}))
    output = tmp_path / "out.png"
    output.touch()
    assert main(["render", str(tmp_path / "a.zip" / "IM1"), "-o", str(output)]) == 0
    with Image.open(output) as written:
        assert written.size == size
