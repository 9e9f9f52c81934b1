"""What may go into the bundle. installer/check tests the bundle itself."""

from importlib.metadata import Distribution
from pathlib import PurePosixPath

import numpy
import PySide6
import pytest

from installer.contents import codec_modules, is_wanted
from installer.notices import licence_files, write_notices


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("numpy/_core/_multiarray_umath.so", True),
        ("libQt6VirtualKeyboard.so.6", False),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/QtLottie.framework/Resources/Info.plist", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
    ],
)
def test_the_parts_of_qt_under_the_gpl_stay_out_on_each_system(path, wanted):
    assert is_wanted(PurePosixPath(path)) == wanted


def test_the_codecs_in_use_are_found():
    names = {name.removeprefix("imagecodecs._") for name in codec_modules()}
    assert names >= {"jpeg8", "jpegls", "jpeg2k", "jpegxl", "png", "tiff"}
    assert "avif" not in names


def test_the_notices_cover_what_is_bundled_and_nothing_else(tmp_path):
    write_notices([numpy.__file__, PySide6.__file__], tmp_path / "notices")
    text = (tmp_path / "notices").read_text("utf-8")
    for words in ("Python Software Foundation", "NumPy Developers", "GNU LESSER GENERAL PUBLIC"):
        assert words in text
    assert "\ntorch " not in text


@pytest.mark.parametrize(
    ("licence", "refusal"),
    [
        ("License-Expression: GPL-3.0-or-later", "under the GPL"),
        ("License: GPL V3.0", "under the GPL"),
        ("License-Expression: MIT AND AGPL-3.0-only", "under the GPL"),
        ("Classifier: License :: OSI Approved :: GNU General Public License v3", "under the GPL"),
        ("License-Expression: LGPL-3.0-only OR GPL-2.0-only", "no licence file"),
    ],
)
def test_a_package_that_may_not_be_shipped_stops_the_build(tmp_path, licence, refusal):
    (tmp_path / "METADATA").write_text(f"Name: decoder\n{licence}\n")
    with pytest.raises(SystemExit, match=refusal):
        licence_files(Distribution.at(tmp_path))
