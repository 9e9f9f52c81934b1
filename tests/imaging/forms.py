"""One picture, `SHOWN`, in the many ways that devices and archives store it."""

import struct
import zlib

import imagecodecs as codecs
import numpy as np
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate
from pydicom.pixels import convert_color_space

from radassist.imaging.decoding import DEFLATED_FRAMES, ENCAPSULATED_UNCOMPRESSED, JPEG_XL
from tests.dicom_files import build_dicom, item, lookup_table, pattern, with_syntax

SHOWN = pattern()
LEVELS = SHOWN / 255
RAMP = np.linspace(0, 1, 4096)
RGB = np.dstack([SHOWN] * 3)
YBR = convert_color_space(RGB, "RGB", "YBR_FULL")


def words(values, dtype=np.uint16):
    return np.rint(values).astype(dtype)


DEEP = words(LEVELS * 4095)
SIGNED = words(LEVELS * 4095 - 2048, np.int16)
ROOTED = words(np.sqrt(LEVELS) * 4095)


def twelve_bit(pixels=DEEP, **attributes):
    window = {"BitsStored": 12, "WindowCenter": 2048, "WindowWidth": 4096}
    return build_dicom(pixels, **(window | attributes))


def monochrome1(pixels=4095 - DEEP, **attributes):
    return twelve_bit(pixels, PhotometricInterpretation="MONOCHROME1", **attributes)


def curved(entries, bits, pixels=ROOTED, first_mapped=0, **attributes):
    table = lookup_table(entries, bits, first_mapped)
    return twelve_bit(pixels, VOILUTSequence=table, **attributes)


def padded(pixels, padding, limit=None, **attributes):
    """The black corner becomes padding, next to a pixel that is still black."""
    pixels = pixels.copy()
    pixels[0, 0] = padding
    dataset = build_dicom(pixels, **attributes)
    dataset.add_new("PixelPaddingValue", "US", (padding if limit is None else 0) % 65536)
    if limit is not None:
        dataset.add_new("PixelPaddingRangeLimit", "US", limit)
    return dataset


def palette():
    dataset = build_dicom(255 - SHOWN, PhotometricInterpretation="PALETTE COLOR")
    for colour in ("Red", "Green", "Blue"):
        entries = words(np.linspace(65535, 0, 256)).tobytes()
        dataset.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, 16])
        dataset.add_new(f"{colour}PaletteColorLookupTableData", "OW", entries)
    return dataset


def run_length(dataset):
    dataset.compress(uid.RLELossless, encoding_plugin="pydicom")
    return dataset


def jpeg_2000(pixels, **options):
    return codecs.jpeg2k_encode(pixels, codecformat="j2k", **options)


def lossless_jpeg(pixels, bits, predictor=1):
    return codecs.jpeg8_encode(pixels, lossless=True, predictor=predictor, bitspersample=bits)


def without_markers(stream):
    """Drop the JFIF or Adobe segment that follows the start of the image."""
    return stream[:2] + stream[4 + int.from_bytes(stream[4:6]) :]


def unnamed_rgb_jpeg(segment=b""):
    """Only the DICOM header says that these components, numbered 1 to 3, are not YBR."""
    stream = without_markers(codecs.jpeg8_encode(RGB, 98, outcolorspace="RGB"))
    stream = stream.replace(b"R\x11\0G\x11\0B", b"\1\x11\0\2\x11\0\3")
    return stream[:2] + segment + stream[2:].replace(b"R\0G\0B\0", b"\1\0\2\0\3\0")


def fragmented(frames, **options):
    dataset = twelve_bit(NumberOfFrames=len(frames))
    streams = [bytes(lossless_jpeg(frame, 12)) for frame in frames]
    dataset.add_new("PixelData", "OB", encapsulate(streams, fragments_per_frame=3, **options))
    return with_syntax(dataset, uid.JPEGLosslessSV1)


def with_icon():
    icon = item(Rows=2, Columns=2, BitsAllocated=8, PhotometricInterpretation="MONOCHROME1")
    icon.add_new("PixelData", "OB", b"1234")
    icon.is_undefined_length_sequence_item = True
    dataset = twelve_bit(IconImageSequence=[icon])
    dataset["IconImageSequence"].is_undefined_length = True
    return dataset


def subsampled():
    middle = np.full((48, 20, 2), 128, np.uint8)
    cells = np.dstack([SHOWN.reshape(48, 20, 2), middle])
    return build_dicom(RGB, PhotometricInterpretation="YBR_FULL_422", PixelData=cells.tobytes())


def deflate(content):
    return zlib.compress(content, wbits=-zlib.MAX_WBITS)


SQUARES = words(RAMP**2 * 65535)
LOGITS = np.log(LEVELS.clip(0.001, 0.999) / (1 - LEVELS.clip(0.001, 0.999)))
FORMS = {
    "8 bits": lambda: build_dicom(SHOWN),
    "signed 8 bits": lambda: build_dicom(words(SHOWN - 128.0, np.int8)),
    "12 bits": twelve_bit,
    "16 bits without a window": lambda: build_dicom(words(LEVELS * 9000 + 300)),
    "32 bits": lambda: build_dicom(words(LEVELS * 1e6, np.uint32)),
    "monochrome1": monochrome1,
    "monochrome1 and inverse": lambda: monochrome1(PresentationLUTShape="INVERSE"),
    "monochrome1 off centre": lambda: monochrome1(
        words(3000 - LEVELS * 500), WindowCenter=2750, WindowWidth=501
    ),
    "monochrome2 and inverse": lambda: twelve_bit(4095 - DEEP, PresentationLUTShape="INVERSE"),
    "presentation table": lambda: twelve_bit(
        ROOTED, PresentationLUTSequence=lookup_table(SQUARES, 16)
    ),
    "monochrome1 and falling table": lambda: monochrome1(
        PresentationLUTSequence=lookup_table(words(4095 - RAMP * 4095), 12)
    ),
    "junk in the high bits": lambda: twelve_bit(DEEP | 0xA000),
    "value in the high bits": lambda: twelve_bit(DEEP << 4, HighBit=15),
    "wrong high bit": lambda: twelve_bit(HighBit=15),
    "signed": lambda: twelve_bit(SIGNED, WindowCenter=0),
    "signed, not extended": lambda: twelve_bit(SIGNED & 0xFFF, WindowCenter=0),
    "falling rescale": lambda: twelve_bit(4095 - DEEP, RescaleSlope=-1, RescaleIntercept=4095),
    "zero slope": lambda: twelve_bit(RescaleSlope=0, RescaleIntercept=0),
    "exact window": lambda: twelve_bit(
        RescaleSlope="0.0005", WindowCenter=1.024, WindowWidth=2.048, VOILUTFunction="LINEAR_EXACT"
    ),
    "sigmoid": lambda: twelve_bit(
        words(2048 + 200 * LOGITS), WindowWidth=800, VOILUTFunction="SIGMOID"
    ),
    "several windows": lambda: twelve_bit(WindowCenter=[2048, 10], WindowWidth=[4096, 50]),
    "empty window": lambda: twelve_bit(WindowCenter="", WindowWidth="", VOILUTFunction=""),
    "zero window": lambda: twelve_bit(WindowCenter=0, WindowWidth=0),
    "window beside the image": lambda: twelve_bit(WindowCenter=30000, WindowWidth=100),
    "window in a functional group": lambda: twelve_bit(
        WindowWidth=100,
        SharedFunctionalGroupsSequence=[
            item(FrameVOILUTSequence=[item(WindowCenter=2048, WindowWidth=4096)])
        ],
    ),
    "modality table": lambda: twelve_bit(
        ROOTED, ModalityLUTSequence=lookup_table(words(RAMP**2 * 4095), 16)
    ),
    "voi table": lambda: curved(SQUARES, 16),
    "voi table, implicit": lambda: with_syntax(curved(SQUARES, 16), uid.ImplicitVRLittleEndian),
    "voi table of 14 bits": lambda: curved(SQUARES >> 2, 14),
    "voi table that overstates its bits": lambda: curved(SQUARES >> 4, 16),
    "voi table of 8 bits in words": lambda: curved(SQUARES >> 8, 8),
    "voi table of packed bytes": lambda: curved(words(RAMP**2 * 255, np.uint8), 8),
    "voi table from below zero": lambda: curved(SQUARES, 16, words(ROOTED - 2048.0, "i2"), -2048),
    "voi table after rescale": lambda: curved(SQUARES, 16, ROOTED, -1000, RescaleIntercept=-1000),
    "voi table of 65536 entries": lambda: curved(
        words(np.arange(65536)), 16, DEEP << 4, BitsStored=16
    ),
    "padding range": lambda: padded(DEEP + 9000, 7, limit=10),
    "negative padding": lambda: padded(SIGNED, -30000),
    "monochrome1 padding": lambda: padded(
        4095 - DEEP, 65535, PhotometricInterpretation="MONOCHROME1"
    ),
    "first of two frames": lambda: build_dicom(
        NumberOfFrames=2, PixelData=SHOWN.tobytes() + SHOWN[::-1].tobytes()
    ),
    "rgb with a stray window": lambda: build_dicom(RGB, WindowCenter=40, WindowWidth=80),
    "rgb": lambda: build_dicom(RGB),
    "rgb of 32 bits": lambda: build_dicom(RGB.astype(np.uint32) * 0x01010101),
    "rgb by plane": lambda: build_dicom(RGB, PlanarConfiguration=1, PixelData=SHOWN.tobytes() * 3),
    "ybr": lambda: build_dicom(YBR, PhotometricInterpretation="YBR_FULL"),
    "ybr 422": subsampled,
    "ybr called 422": lambda: build_dicom(YBR, PhotometricInterpretation="YBR_FULL_422"),
    "ybr of partial range": lambda: build_dicom(
        np.dstack([words(16 + LEVELS * 219, np.uint8), YBR[..., 1:]]),
        PhotometricInterpretation="YBR_PARTIAL_422",
    ),
    "palette": palette,
    "icon": with_icon,
    "no study uid": lambda: twelve_bit(StudyInstanceUID=None),
    "no study uid, deflated": lambda: with_syntax(
        twelve_bit(StudyInstanceUID=None), uid.DeflatedExplicitVRLittleEndian
    ),
    "trailing padding": lambda: twelve_bit(DataSetTrailingPadding=bytes(600)),
    "fragments": lambda: fragmented([DEEP]),
    "fragments of two frames": lambda: fragmented([DEEP, DEEP[::-1]]),
    "fragments of two frames, no offsets": lambda: fragmented([DEEP, DEEP[::-1]], has_bot=False),
    "monochrome1 voi table": lambda: curved(
        SQUARES, 16, words(np.sqrt(1 - LEVELS) * 4095), PhotometricInterpretation="MONOCHROME1"
    ),
    "deflated": lambda: with_syntax(twelve_bit(), uid.DeflatedExplicitVRLittleEndian),
    "big endian": lambda: with_syntax(twelve_bit(DEEP.astype(">u2")), uid.ExplicitVRBigEndian),
    "big endian table": lambda: with_syntax(
        curved(SQUARES.astype(">u2"), 16, ROOTED.astype(">u2")), uid.ExplicitVRBigEndian
    ),
    "run length": lambda: run_length(twelve_bit()),
    "run length rgb": lambda: run_length(build_dicom(RGB)),
}

COMPRESSED = {
    "jpeg": (build_dicom(SHOWN), uid.JPEGBaseline8Bit, codecs.jpeg8_encode(SHOWN, 98)),
    "jpeg 12 bits": (twelve_bit(), uid.JPEGExtended12Bit, codecs.jpeg8_encode(DEEP, 98)),
    "jpeg that overshoots its 10 bits": (
        build_dicom(DEEP >> 2, BitsStored=10),
        uid.JPEGExtended12Bit,
        codecs.jpeg8_encode(words(LEVELS * 1027), 100),
    ),
    "jpeg ybr called rgb": (build_dicom(RGB), uid.JPEGBaseline8Bit, codecs.jpeg8_encode(RGB, 98)),
    "jpeg ybr without markers": (
        build_dicom(RGB, PhotometricInterpretation="YBR_FULL_422"),
        uid.JPEGBaseline8Bit,
        without_markers(codecs.jpeg8_encode(RGB, 98)),
    ),
    "jpeg rgb without markers": (build_dicom(RGB), uid.JPEGBaseline8Bit, unnamed_rgb_jpeg()),
    "jpeg rgb with a short marker": (
        build_dicom(RGB),
        uid.JPEGBaseline8Bit,
        unnamed_rgb_jpeg(b"\xff\xee\0\x0cAdobe\0\0\0\0\0"),
    ),
    "jpeg rgb called ybr": (
        build_dicom(RGB, PhotometricInterpretation="YBR_FULL"),
        uid.JPEGBaseline8Bit,
        without_markers(codecs.jpeg8_encode(RGB, 98, outcolorspace="RGB")),
    ),
    "lossless jpeg": (twelve_bit(), uid.JPEGLossless, lossless_jpeg(DEEP, 12, predictor=6)),
    "lossless jpeg rgb": (build_dicom(RGB), uid.JPEGLosslessSV1, lossless_jpeg(RGB, 8)),
    "lossless jpeg signed": (
        twelve_bit(SIGNED, WindowCenter=0),
        uid.JPEGLosslessSV1,
        lossless_jpeg(SIGNED.view("u2"), 16),
    ),
    "jpeg-ls": (twelve_bit(), uid.JPEGLSLossless, codecs.jpegls_encode(DEEP)),
    "jpeg-ls rgb": (build_dicom(RGB), uid.JPEGLSLossless, codecs.jpegls_encode(RGB)),
    "jpeg-ls near": (twelve_bit(), uid.JPEGLSNearLossless, codecs.jpegls_encode(DEEP, level=2)),
    "jpeg 2000": (monochrome1(), uid.JPEG2000Lossless, jpeg_2000(4095 - DEEP, bitspersample=12)),
    "jpeg 2000 signed": (
        twelve_bit(SIGNED, WindowCenter=0),
        uid.JPEG2000,
        jpeg_2000(SIGNED, bitspersample=12),
    ),
    "jpeg 2000 signed, coded unsigned": (
        twelve_bit(SIGNED, WindowCenter=0),
        uid.JPEG2000,
        jpeg_2000(SIGNED.view("u2") & 0xFFF, bitspersample=12),
    ),
    "jpeg 2000 colour": (
        build_dicom(RGB, PhotometricInterpretation="YBR_RCT"),
        uid.JPEG2000Lossless,
        jpeg_2000(RGB, mct=True),
    ),
    "8-bit stream in 16-bit cells": (
        build_dicom(SHOWN.astype("u2"), BitsStored=8),
        uid.JPEG2000Lossless,
        jpeg_2000(SHOWN),
    ),
    "htj2k": (twelve_bit(), uid.HTJ2KLossless, codecs.htj2k_encode(DEEP, reversible=True)),
    "htj2k lossy": (twelve_bit(), uid.HTJ2K, codecs.htj2k_encode(DEEP, 0.0001, reversible=False)),
    "jpeg 2000 in a jp2 wrapper": (twelve_bit(), uid.JPEG2000, codecs.jpeg2k_encode(DEEP)),
    "jpeg 2000 called jpeg": (twelve_bit(), uid.JPEGLossless, jpeg_2000(DEEP)),
    "jpeg xl": (twelve_bit(), JPEG_XL[0], codecs.jpegxl_encode(DEEP, lossless=True)),
    "jpeg xl of 12 bits": (
        twelve_bit(),
        JPEG_XL[0],
        codecs.jpegxl_encode(DEEP, lossless=True, bitspersample=12),
    ),
    "encapsulated, uncompressed": (twelve_bit(), ENCAPSULATED_UNCOMPRESSED, DEEP.tobytes()),
    "deflated frame": (twelve_bit(), DEFLATED_FRAMES, deflate(DEEP.tobytes())),
}

PICTURES = {
    "grey.png": lambda path: Image.fromarray(SHOWN).save(path),
    "palette.png": lambda path: Image.fromarray(SHOWN).convert("P").save(path),
    "12-bit.png": lambda path: Image.fromarray(DEEP).save(path),
    "12-bit-rgb.png": lambda path: path.write_bytes(codecs.png_encode(np.dstack([DEEP] * 3))),
    "12-bit-alpha.png": lambda path: path.write_bytes(codecs.png_encode(np.dstack([DEEP] * 2))),
    "12-bit.jpg": lambda path: path.write_bytes(codecs.jpeg8_encode(DEEP, 99)),
    "progressive.jpg": lambda path: Image.fromarray(SHOWN).save(path, quality=98, progressive=True),
    "big-endian.tif": lambda path: path.write_bytes(codecs.tiff_encode(DEEP.copy(), byteorder=">")),
    "colour.jpg": lambda path: Image.fromarray(RGB).save(path, quality=98),
    "turned.jpg": lambda path: save_turned(path),
    "turned.tif": lambda path: save_turned(path),
    "12-bit.tif": lambda path: Image.fromarray(DEEP).save(path, compression="tiff_lzw"),
    "12-bit-rgb.tif": lambda path: path.write_bytes(
        codecs.tiff_encode(np.dstack([DEEP] * 3), photometric="rgb")
    ),
    "turned-12-bit-rgb.tif": lambda path: path.write_bytes(turned_deep_colour()),
    "mirrored-12-bit-rgb.tif": lambda path: path.write_bytes(turned_deep_colour(mirrored=True)),
    "planar-12-bit-rgb.tif": lambda path: path.write_bytes(
        codecs.tiff_encode(np.stack([DEEP] * 3), photometric="rgb", planarconfig="separate")
    ),
    "turned-12-bit.jpg": lambda path: path.write_bytes(turned_deep_jpeg()),
    "float.tif": lambda path: Image.fromarray(LEVELS.astype("f4")).save(path),
    "white-is-zero.tif": lambda path: path.write_bytes(
        codecs.tiff_encode(255 - SHOWN, photometric="miniswhite")
    ),
    "white-is-zero-12-bit.tif": lambda path: path.write_bytes(
        codecs.tiff_encode(4095 - DEEP, photometric="miniswhite")
    ),
}


def turned_deep_colour(*, mirrored=False):
    stored = np.dstack([np.fliplr(DEEP) if mirrored else np.rot90(DEEP)] * 3)
    tiff = codecs.tiff_encode(np.ascontiguousarray(stored), photometric="rgb")
    # The encoder writes no orientation, so the entry for the planar configuration becomes one.
    planar = struct.pack("<HHLH", 0x011C, 3, 1, 1)
    assert planar in tiff
    return tiff.replace(planar, struct.pack("<HHLH", 0x0112, 3, 1, 2 if mirrored else 6))


def turned_deep_jpeg():
    exif = Image.Exif()
    exif[0x0112] = 6
    jpeg, segment = codecs.jpeg8_encode(np.rot90(DEEP).copy(), 99), exif.tobytes()
    return jpeg[:2] + struct.pack(">HH", 0xFFE1, len(segment) + 2) + segment + jpeg[2:]


def save_turned(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    options = {"quality": 98} if path.suffix == ".jpg" else {}
    Image.fromarray(np.rot90(SHOWN)).save(path, exif=exif, **options)
