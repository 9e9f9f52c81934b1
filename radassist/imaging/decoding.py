"""From a DICOM file's pixel data to the stored values of its first frame."""

import os
import re

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset, uid
from pydicom.encaps import get_frame
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut

from radassist.imaging.attributes import code, integer, text
from radassist.imaging.files import CUT_SHORT, BadContent, check_size
from radassist.imaging.pipeline import mask_to_bits_stored, take_luminance

# Spectral selection and full progression are retired, but archives still hold them.
LOSSY_JPEG = {
    uid.JPEGBaseline8Bit,
    uid.JPEGExtended12Bit,
    "1.2.840.10008.1.2.4.53",
    "1.2.840.10008.1.2.4.55",
}
JPEG = {*LOSSY_JPEG, uid.JPEGLossless, uid.JPEGLosslessSV1}
CODESTREAMS = {*JPEG, *uid.JPEGLSTransferSyntaxes, *uid.JPEG2000TransferSyntaxes}
LOSSY = {*LOSSY_JPEG, uid.JPEGLSNearLossless, uid.JPEG2000, uid.HTJ2K}
PLAIN = {*uid.UncompressedTransferSyntaxes, uid.RLELossless}
END_OF_IMAGE = b"\xff\xd9"
START_OF_SCAN = b"\xff\xda"
# A JFIF segment, a whole Adobe segment, or components that are called R, G and B.
NAMES_COLOUR_SPACE = re.compile(rb"\xff\xe0..JFIF\0|\xff\xee\0\x0eAdobe|\x03R..G..B", re.DOTALL)


def decode_first_frame(dataset: Dataset) -> NDArray[np.integer]:
    """One value for each pixel: the stored value, or the luminance of a colour."""
    rows, columns = integer(dataset, "Rows"), integer(dataset, "Columns")
    check_size(rows, columns)
    syntax = read_transfer_syntax(dataset)
    photometric = code(dataset, "PhotometricInterpretation")
    if syntax in CODESTREAMS:
        samples, photometric = decode_codestream(dataset, syntax, photometric)
    elif syntax in PLAIN:
        samples = decode_plain(dataset, syntax)
    else:
        raise BadContent(f"its transfer syntax is not supported: {syntax.name}")
    if samples.shape[:2] != (rows, columns):
        raise BadContent(
            f"its header says {columns} x {rows} pixels, "
            f"but its data has {samples.shape[1]} x {samples.shape[0]}"
        )
    if samples.ndim == 3:
        # PS3.3 C.7.6.3.1.2. A JPEG 2000 decoder has already turned YBR_ICT and YBR_RCT into RGB.
        has_luminance = photometric.startswith(("YBR_FULL", "YBR_PARTIAL"))
        return samples[..., 0] if has_luminance else take_luminance(samples)
    stored = keep_bits_stored(samples, dataset, lossy=syntax in LOSSY)
    if photometric == "PALETTE COLOR":
        return take_luminance(apply_color_lut(stored, dataset))
    # Whether 8 bits come in 8-bit or 16-bit cells depends on the compression.
    eight_bits = integer(dataset, "BitsStored") == 8 and stored.dtype.kind == "u"
    return stored.astype(np.uint8, copy=False) if eight_bits else stored


def read_transfer_syntax(dataset: Dataset) -> uid.UID:
    if stated := text(dataset.file_meta, "TransferSyntaxUID"):
        return uid.UID(stated)
    _, little_endian = dataset.original_encoding
    return uid.ExplicitVRLittleEndian if little_endian else uid.ExplicitVRBigEndian


def decode_plain(dataset: Dataset, syntax: uid.UID) -> NDArray[np.integer]:
    """PS3.5 8.2: native and run-length encoded pixel data."""
    if not syntax.is_encapsulated:
        check_length(dataset)
    samples, _ = get_decoder(syntax).as_array(
        dataset,
        index=0,
        raw=True,
        correct_unused_bits=False,  # type: ignore[arg-type]
        number_of_frames=1,  # type: ignore[arg-type]
    )
    return samples.astype(samples.dtype.newbyteorder("="), copy=False)


def check_length(dataset: Dataset) -> None:
    """Read with the wrong width, an image shears. Whole frames, and a little padding, are fine."""
    subsampled = code(dataset, "PhotometricInterpretation").endswith("_422")
    samples = 2 if subsampled else integer(dataset, "SamplesPerPixel", 1)
    row_bits = integer(dataset, "Columns") * samples * integer(dataset, "BitsAllocated")
    frame_bits = max(1, integer(dataset, "Rows") * row_bits)
    frames, spare_bits = divmod(len(dataset.PixelData) * 8, frame_bits)
    if frames == 0:
        raise BadContent(f"{CUT_SHORT}: it has fewer pixels than its header says")
    if any(dataset.PixelData[len(dataset.PixelData) - spare_bits // 8 : -1]):
        raise BadContent("it has more pixels than its header says")


def decode_codestream(
    dataset: Dataset, syntax: uid.UID, photometric: str
) -> tuple[NDArray[np.integer], str]:
    """PS3.5 A.4: the JPEG family. Returns the samples and the colour space that they are in."""
    frames = max(1, integer(dataset, "NumberOfFrames"))
    stream = get_frame(dataset.PixelData, 0, number_of_frames=frames)
    # Decoders fill in the rest of a cut-off image without an error.
    if END_OF_IMAGE not in stream.rstrip(b"\0")[-64:]:
        raise BadContent(f"{CUT_SHORT}: its compressed image has no end")
    if syntax in uid.JPEG2000TransferSyntaxes:
        return imagecodecs.jpeg2k_decode(
            stream, planar=False, numthreads=os.cpu_count()
        ), photometric
    if syntax in uid.JPEGLSTransferSyntaxes:
        return imagecodecs.jpegls_decode(stream), photometric
    if integer(dataset, "SamplesPerPixel", 1) == 1:
        return imagecodecs.jpeg8_decode(stream), photometric
    markers = stream.partition(START_OF_SCAN)[0]
    if syntax in LOSSY_JPEG and NAMES_COLOUR_SPACE.search(markers):
        # The stream names its own colour space, which headers often get wrong.
        return imagecodecs.jpeg8_decode(stream, outcolorspace="RGB"), "RGB"
    return imagecodecs.jpeg8_decode(stream, colorspace="RGB", outcolorspace="RGB"), photometric


def keep_bits_stored(
    samples: NDArray[np.integer], dataset: Dataset, *, lossy: bool
) -> NDArray[np.integer]:
    width = samples.itemsize * 8
    bits = min(integer(dataset, "BitsStored") or width, width)
    signed = integer(dataset, "PixelRepresentation") == 1
    if lossy and signed == (samples.dtype.kind == "i"):
        # Lossy coding overshoots at edges; masking would wrap white round to black.
        lowest = -(1 << bits - 1) if signed else 0
        return samples.clip(lowest, lowest + (1 << bits) - 1)
    high_bit = integer(dataset, "HighBit")
    # Data that fits the low bits lies there, whatever High Bit says.
    if not (bits <= high_bit < width and np.any(samples >> bits)):
        high_bit = bits - 1
    return mask_to_bits_stored(samples, bits, high_bit, signed=signed)
