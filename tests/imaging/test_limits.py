"""A small file that claims to be vast is refused before the room is taken."""

import struct
import tracemalloc
import zipfile
import zlib

import imagecodecs as codecs
import numpy as np
import pytest
from pydicom import uid

from radassist.errors import RadAssistError
from radassist.imaging.decoding import DEFLATED_FRAMES, JPEG_XL
from radassist.imaging.sources import MAX_ENTRIES
from tests.dicom_files import build_dicom, encoded, render, with_syntax, zipped
from tests.imaging.forms import SHOWN, deflate, jpeg_2000

ROOM = 20_000_000
VAST = 2 * ROOM
PIXEL_DATA = b"\xe0\x7f\x10\0"
EMPTY_ITEM = b"\xfe\xff\0\xe0\0\0\0\0"


def compressed(syntax, stream):
    return encoded(with_syntax(build_dicom(), syntax, stream))


def claiming(stream, layout, side):
    """The size that a stream states of itself becomes `side` x `side`."""
    size = struct.pack(layout, *(SHOWN.shape if layout == ">HH" else SHOWN.shape[::-1]))
    return bytes(stream).replace(size, struct.pack(layout, side, side))


def vast_png():
    png = claiming(codecs.png_encode(SHOWN), ">LL", 10_000)
    return png[:29] + zlib.crc32(png[12:29]).to_bytes(4) + png[33:]


def element(tag, vr, value, length=None):
    return tag + vr + struct.pack("<2xL", len(value) if length is None else length) + value


def ending_in(ending):
    return encoded(build_dicom(PixelData=None)) + ending


def deflated(ending):
    whole = encoded(with_syntax(build_dicom(PixelData=None), uid.DeflatedExplicitVRLittleEndian))
    start = 144 + int.from_bytes(whole[140:144], "little")
    return whole[:start] + deflate(zlib.decompress(whole[start:], -zlib.MAX_WBITS) + ending)


def endless_run_length():
    return compressed(uid.RLELossless, struct.pack("<2L56x", 1, 64) + b"\x81\0" * (VAST // 128))


def nested_length():
    inner = b"\xfe\xff\0\xe0\xff\xff\xff\xff" + element(b"\x29\0\1\x10", b"OB", b"", 0xF0000000)
    return ending_in(element(b"\x40\0\x75\2", b"SQ", inner, 0xFFFFFFFF))


BOMBS = {
    "header": (lambda: encoded(build_dicom(Rows=60000, Columns=60000)), "past the limit"),
    "length": (lambda: ending_in(element(PIXEL_DATA, b"OB", b"", 0xF0000000)), "more pixels"),
    "length in a sequence": (nested_length, "past the limit"),
    "sequence": (
        lambda: ending_in(element(b"\x40\0\x75\2", b"SQ", EMPTY_ITEM * 300_000)),
        "past the limit",
    ),
    "jpeg": (
        lambda: compressed(
            uid.JPEGBaseline8Bit, claiming(codecs.jpeg8_encode(SHOWN), ">HH", 60000)
        ),
        "past the limit",
    ),
    "jpeg-ls": (
        lambda: compressed(uid.JPEGLSLossless, claiming(codecs.jpegls_encode(SHOWN), ">HH", 8000)),
        "its data has 8000 x 8000",
    ),
    "jpeg 2000": (
        lambda: compressed(uid.JPEG2000, claiming(jpeg_2000(SHOWN), ">LL", 1_000_000)),
        "past the limit",
    ),
    "jpeg xl": (
        lambda: compressed(JPEG_XL[0], codecs.jpegxl_encode(np.zeros((999, 999), "u1"), effort=1)),
        "damaged",
    ),
    "run length": (endless_run_length, "damaged"),
    "deflated frame": (lambda: compressed(DEFLATED_FRAMES, deflate(b"1" * VAST)), "more pixels"),
    "deflated": (lambda: deflated(element(PIXEL_DATA, b"OB", bytes(VAST))), "more pixels"),
    "deflated, of no stated length": (
        lambda: deflated(element(PIXEL_DATA, b"OB", bytes(VAST), 0xFFFFFFFF)),
        "past the limit",
    ),
    "png": (vast_png, "past the limit"),
    "jpeg picture": (lambda: claiming(codecs.jpeg8_encode(SHOWN), ">HH", 60000), "past the limit"),
}


def assert_refused_in_little_room(path, cause):
    tracemalloc.start()
    try:
        with pytest.raises(RadAssistError, match=cause):
            render(path)
        assert tracemalloc.get_traced_memory()[1] < ROOM
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_is_refused_before_allocating(tmp_path, name):
    build, cause = BOMBS[name]
    (tmp_path / "a").write_bytes(build())
    assert_refused_in_little_room(tmp_path / "a", cause)


def test_a_header_of_endless_items_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("radassist.imaging.parsing.MAX_HEADER_READS", 1000)
    items = element(b"\x40\0\x75\2", b"SQ", EMPTY_ITEM * 1_000_000, 0xFFFFFFFF)
    (tmp_path / "a").write_bytes(deflated(items))
    assert_refused_in_little_room(tmp_path / "a", "past the limit of .* attributes")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_entry_is_not_unpacked_past_its_stated_size(tmp_path, method):
    content = zipped({"IM1": encoded(build_dicom()) + bytes(VAST)}, method)
    size = content.rindex(b"PK\1\2") + 24
    (tmp_path / "a").write_bytes(content[:size] + struct.pack("<L", 9000) + content[size + 4 :])
    assert_refused_in_little_room(tmp_path / "a" / "IM1", "damaged|past the limit")


def test_a_vast_directory_is_not_parsed(tmp_path):
    content = zipped({"a": b""})
    start, end = content.index(b"PK\1\2"), content.index(b"PK\5\6")
    records = content[start:end] * (MAX_ENTRIES + 1)
    closing = content[end : end + 12] + struct.pack("<LLH", len(records), start, 0)
    (tmp_path / "a").write_bytes(content[:start] + records + closing)
    assert_refused_in_little_room(tmp_path / "a" / "a", "number of files is past the limit")
