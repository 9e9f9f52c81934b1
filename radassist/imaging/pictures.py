"""PNG, JPEG and TIFF files."""

import warnings
from pathlib import Path

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from radassist.imaging.files import CUT_SHORT, MAX_PIXELS, BadContent, check_size
from radassist.imaging.pipeline import take_luminance

# Such a picture is past our own limit, and is refused with a message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

WHITE_IS_ZERO = 0


def open_picture(path: Path) -> ImageFile.ImageFile:
    """Reads the header only."""
    try:
        return Image.open(path, formats=["PNG", "JPEG", "TIFF"])
    except UnidentifiedImageError as error:
        raise BadContent("its header is damaged, or of a kind that is not supported") from error
    except Image.DecompressionBombError as error:
        raise BadContent(f"its size is past the limit of {MAX_PIXELS:,} pixels") from error


def decode_picture(path: Path) -> tuple[NDArray[np.number], bool]:
    """The upright grey values at their full depth, and whether low values are white."""
    with open_picture(path) as picture:
        check_size(picture.height, picture.width)
        if picture.mode in ("RGB", "RGBA", "LA") and ";16" in str(picture.tile[0].args):
            return decode_deep_colour(path, picture), False
        photometric = getattr(picture, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation)
        try:
            upright = ImageOps.exif_transpose(picture)
        except OSError as error:
            raise BadContent(f"{CUT_SHORT} or damaged ({error})") from error
    if upright.mode.startswith(("I", "F")):
        # Pillow applies a TIFF's polarity at 8 bits only.
        return np.nan_to_num(np.asarray(upright), posinf=0, neginf=0), photometric == WHITE_IS_ZERO
    return np.asarray(upright.convert("L")), False


def decode_deep_colour(path: Path, picture: Image.Image) -> NDArray[np.integer]:
    """Pillow keeps only the high byte of 16-bit colour, which is 16 greys of a 12-bit image."""
    decode = imagecodecs.png_decode if picture.format == "PNG" else imagecodecs.tiff_decode
    samples: NDArray[np.integer] = decode(path.read_bytes())
    if samples.shape[:2] != (picture.height, picture.width):
        samples = np.moveaxis(samples, 0, -1)
    return samples[..., 0] if samples.shape[-1] == 2 else take_luminance(samples)
