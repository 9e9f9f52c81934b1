"""PNG, JPEG and TIFF files."""

import ctypes
import logging
import warnings
from contextlib import suppress
from io import BufferedReader

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError, _imaging

from radassist.imaging.codestreams import decode_jpeg, read_frame
from radassist.imaging.files import CUT_SHORT, JPEG_SIGNATURE, MAX_PIXELS, BadContent, check_size
from radassist.imaging.pipeline import take_luminance

# Such a picture is past our own limit, and is refused with a message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

# Pillow remarks on damaged EXIF and TIFF tags that it then does without.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

# Pillow and its libtiff print a line of their own before an error that we then explain.
logging.getLogger("PIL").propagate = False
logging.getLogger("PIL").addHandler(logging.NullHandler())
with suppress(AttributeError):  # On Windows, libtiff is linked in and out of reach.
    ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)

WHITE_IS_ZERO = 0
SEPARATE_PLANES = 2
EXIF_SIGNATURE = b"Exif\0\0"


def measure_picture(stream: BufferedReader) -> tuple[int, int, int]:
    """Rows, columns and frames."""
    if jpeg := read_jpeg(stream):
        frame = read_frame(jpeg)
        return frame.rows, frame.columns, 1
    with open_picture(stream) as picture:
        return picture.height, picture.width, getattr(picture, "n_frames", 1)


def read_jpeg(stream: BufferedReader) -> bytes | None:
    stream.seek(0)
    return stream.read() if stream.peek().startswith(JPEG_SIGNATURE) else None


def open_picture(stream: BufferedReader) -> ImageFile.ImageFile:
    """Reads the header only."""
    try:
        return Image.open(stream, formats=["PNG", "JPEG", "TIFF"])
    except UnidentifiedImageError as error:
        raise BadContent("its header is damaged, or of a kind that is not supported") from error
    except Image.DecompressionBombError as error:
        raise BadContent(f"its size is past the limit of {MAX_PIXELS:,} pixels") from error


def decode_picture(stream: BufferedReader) -> tuple[NDArray[np.number], bool]:
    """The upright grey values at their full depth, and whether low values are white."""
    if jpeg := read_jpeg(stream):
        frame = read_frame(jpeg)
        check_size(frame.rows, frame.columns)
        # Pillow reads 8 bits only, and does not notice every cut.
        samples, _ = decode_jpeg(jpeg, frame)
        if frame.bits != 8:
            exif = Image.Exif()
            exif.load(jpeg[: frame.position].partition(EXIF_SIGNATURE)[2])
            return set_upright(samples, exif), False
    with open_picture(stream) as picture:
        check_size(picture.height, picture.width)
        if picture.mode in ("RGB", "RGBA", "LA") and ";16" in str(picture.tile[0].args):
            return decode_deep_colour(stream, picture), False
        photometric = getattr(picture, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation)
        try:
            upright = ImageOps.exif_transpose(picture)
        except OSError as error:
            raise BadContent(f"{CUT_SHORT} or damaged ({error})") from error
    if upright.mode.startswith(("I", "F")):
        # Pillow applies a TIFF's polarity at 8 bits only.
        return np.nan_to_num(np.asarray(upright), posinf=0, neginf=0), photometric == WHITE_IS_ZERO
    return np.asarray(upright.convert("L")), False


def decode_deep_colour(stream: BufferedReader, picture: Image.Image) -> NDArray[np.integer]:
    """Pillow keeps only the high byte of 16-bit colour, which is 16 greys of a 12-bit image."""
    decode = imagecodecs.png_decode if picture.format == "PNG" else imagecodecs.tiff_decode
    picture.verify()  # libpng only warns of a wrong checksum.
    stream.seek(0)
    samples: NDArray[np.integer] = decode(stream.read())
    with open_picture(stream) as reopened:
        exif = reopened.getexif()
    if picture.format == "TIFF" and exif.get(ExifTags.Base.PlanarConfiguration) == SEPARATE_PLANES:
        samples = np.moveaxis(samples, 0, -1)
    return set_upright(samples, exif)


def set_upright(samples: NDArray[np.integer], exif: Image.Exif) -> NDArray[np.integer]:
    """The greys of a picture that Pillow has not decoded, and so has not turned."""
    samples = np.atleast_3d(samples)
    grey = Image.fromarray(samples[..., 0] if samples.shape[2] < 3 else take_luminance(samples))
    grey.getexif()[ExifTags.Base.Orientation] = exif.get(ExifTags.Base.Orientation, 1)
    return np.asarray(ImageOps.exif_transpose(grey))
