"""From a DICOM file's pixel data to the stored values of its first frame."""

import zlib

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset, uid
from pydicom.encaps import get_frame
from pydicom.pixels.processing import apply_color_lut

from radassist.imaging.attributes import code, integer, text
from radassist.imaging.codestreams import decode_codestream
from radassist.imaging.files import MAX_BYTES, BadContent
from radassist.imaging.native import decode_native, decode_run_length
from radassist.imaging.parsing import expect_bytes
from radassist.imaging.pipeline import (
    apply_modality_lut,
    mask_to_bits_stored,
    quantise,
    take_luminance,
)
from radassist.imaging.presentation import parse_table

# Those that pydicom has no name for. The two JPEG processes are retired, but archives hold them.
ENCAPSULATED_UNCOMPRESSED = "1.2.840.10008.1.2.1.98"
DEFLATED_FRAMES = "1.2.840.10008.1.2.8.1"
PROGRESSIVE_JPEG = ("1.2.840.10008.1.2.4.53", "1.2.840.10008.1.2.4.55")
JPEG_XL = ("1.2.840.10008.1.2.4.110", "1.2.840.10008.1.2.4.111", "1.2.840.10008.1.2.4.112")

CODESTREAMS = {
    *uid.JPEGTransferSyntaxes,
    *uid.JPEGLSTransferSyntaxes,
    *uid.JPEG2000TransferSyntaxes,
    *PROGRESSIVE_JPEG,
    *JPEG_XL,
}
LOSSY = {
    uid.JPEGBaseline8Bit,
    uid.JPEGExtended12Bit,
    uid.JPEGLSNearLossless,
    uid.JPEG2000,
    uid.HTJ2K,
    *PROGRESSIVE_JPEG,
    *JPEG_XL[1:],
}
COLOUR = ("RGB", "YBR", "PALETTE COLOR")


def decode_first_frame(dataset: Dataset) -> NDArray[np.integer]:
    """One value for each pixel: the stored value, or the luminance of a colour."""
    photometric = code(dataset, "PhotometricInterpretation")
    if not photometric.startswith(("MONOCHROME1", "MONOCHROME2", *COLOUR)):
        # A guess could show a negative.
        raise BadContent(f"its photometric interpretation is unknown: {photometric or 'not given'}")
    syntax = uid.UID(text(dataset.file_meta, "TransferSyntaxUID"))
    samples, is_rgb = decode_samples(dataset, syntax)
    samples = keep_bits_stored(np.atleast_3d(samples), dataset, lossy=syntax in LOSSY)
    # PS3.3 C.7.6.3.1.2. A JPEG 2000 decoder has already turned YBR_ICT and YBR_RCT into RGB.
    has_luminance = photometric.startswith(("YBR_FULL", "YBR_PARTIAL")) and not is_rgb
    stored = samples[..., 0] if samples.shape[2] < 3 or has_luminance else take_luminance(samples)
    if photometric == "PALETTE COLOR":
        return apply_palette(stored, dataset)
    if photometric.startswith("YBR_PARTIAL") and has_luminance:
        return quantise((stored.clip(16, 235) - 16) / 219)
    # Whether 8 bits come in 8-bit or 16-bit cells depends on the compression.
    eight_bits = integer(dataset, "BitsStored") == 8 and stored.dtype.kind == "u"
    return stored.astype(np.uint8, copy=False) if eight_bits else stored


def decode_samples(dataset: Dataset, syntax: uid.UID) -> tuple[NDArray[np.integer], bool]:
    """PS3.5 A. Also returns whether the colours are RGB, whatever the header says."""
    frames = max(1, integer(dataset, "NumberOfFrames"))
    if syntax in uid.UncompressedTransferSyntaxes:
        return decode_native(dataset, dataset.PixelData, frames), False
    if syntax not in {*CODESTREAMS, uid.RLELossless, ENCAPSULATED_UNCOMPRESSED, DEFLATED_FRAMES}:
        raise BadContent(f"its transfer syntax is not supported: {syntax.name}")
    frame = get_frame(dataset.PixelData, 0, number_of_frames=frames)
    if syntax in CODESTREAMS:
        return decode_codestream(frame, (integer(dataset, "Rows"), integer(dataset, "Columns")))
    if syntax == uid.RLELossless:
        return decode_run_length(dataset, frame), False
    if syntax == DEFLATED_FRAMES:
        room = min(expect_bytes(dataset) // frames + 1_000_000, MAX_BYTES)
        frame = zlib.decompressobj(-zlib.MAX_WBITS).decompress(frame, room)
    return decode_native(dataset, frame, frames=1), False


def keep_bits_stored(
    samples: NDArray[np.integer], dataset: Dataset, *, lossy: bool
) -> NDArray[np.integer]:
    width = samples.itemsize * 8
    bits = min(integer(dataset, "BitsStored") or width, width)
    signed = integer(dataset, "PixelRepresentation") == 1 and samples.shape[2] == 1
    if signed == (samples.dtype.kind == "i"):
        lowest = -(1 << bits - 1) if signed else 0
        highest = lowest + (1 << bits) - 1
        # Data that fits the low bits lies there, whatever High Bit says.
        if lowest <= samples.min() and samples.max() <= highest:
            return samples
        if lossy:
            # Lossy coding overshoots at edges; masking would wrap white round to black.
            return samples.clip(lowest, highest)
    high_bit = integer(dataset, "HighBit")
    if not (bits <= high_bit < width and np.any(samples >> bits)):
        high_bit = bits - 1
    return mask_to_bits_stored(samples, bits, high_bit, signed=signed)


def apply_palette(stored: NDArray[np.integer], dataset: Dataset) -> NDArray[np.integer]:
    """PS3.3 C.7.6.3.1.5 and C.7.9.2, worked out once for each value."""
    signed = stored.dtype.kind == "i"
    low, high = int(stored.min()), int(stored.max())
    if high - low >= 65536:
        raise BadContent("a palette for more than 16 bits is not supported")
    present = np.arange(low, high + 1)
    if "SegmentedRedPaletteColorLookupTableData" in dataset:
        colours = apply_color_lut(present.astype(stored.dtype), dataset)
        levels = colours / np.iinfo(colours.dtype).max
    else:
        channels = []
        for colour in ("Red", "Green", "Blue"):
            table = parse_table(dataset, f"{colour}PaletteColorLookupTable", signed=signed)
            if table is None:
                raise BadContent("the file is damaged: its palette is incomplete")
            white = 255 if table.bits <= 8 else 65535
            channels.append(apply_modality_lut(present.astype(float), table) / white)
        levels = np.stack(channels, axis=-1)
    greys = take_luminance(quantise(levels))
    return greys[stored.astype(np.int64) - low]
