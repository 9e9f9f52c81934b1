import subprocess
import sys

import pytest
from PIL import Image

from radassist.cli.main import main
from tests.dicom_files import build_dicom, encoded, pattern, zipped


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


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [(b"II*\0", b"II*\0"), (b"\x15\1\3\0\1\0\0\0\3\0", b"\x15\1\3\0\1\0\0\0\x63\0")],
    ids=["pixels", "samples per pixel"],
)
def test_a_damaged_tiff_gets_one_line(tmp_path, sound, damaged):
    path = tmp_path / "a.tif"
    Image.fromarray(pattern()).convert("RGB").save(path, compression="tiff_adobe_deflate")
    content = path.read_bytes().replace(sound, damaged)
    path.write_bytes(content[:8] + bytes(32) + content[40:])
    # In a process of its own, where no test has set up logging.
    command = [sys.executable, "-m", "radassist", "render", path, "-o", tmp_path / "out.png"]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "a.tif" in line
    assert "damaged" in line
