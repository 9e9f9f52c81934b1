"""Builds DICOM files for tests.

write_dicom(tmp_path / "a.dcm", chest(), PatientID="P2")  # a chest that the model drafts
write_dicom(tmp_path / "b.dcm")  # a small pattern
"""

import io
import zipfile
from copy import deepcopy
from functools import cache

import numpy as np
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate

from radassist.imaging.headers import read_header
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.sample import sample_radiograph

STUDY_UID = "2.25.1001"


def pattern(rows=48, columns=40):
    """8-bit and smooth, from black to white, and changed by any flip or turn."""
    y, x = np.ogrid[0 : 1 : rows * 1j, 0 : 1 : columns * 1j]
    return np.rint(255 * (0.7 * y + 0.3 * x**2)).astype(np.uint8)


def render(path):
    """The file as the viewer first shows it."""
    return load_radiograph(read_header(path).images[0]).display()


@cache
def chest(reduction=4):
    """The sample PA chest as it is shown, in 8 bits."""
    return np.asarray(Image.fromarray(render(sample_radiograph())).reduce(reduction))


def build_dicom(pixels=None, **attributes):
    """An adult's chest CR that holds these stored values. An attribute set to None is left out.

    Files share a patient and a study unless told otherwise. There is no window.
    """
    pixels = pattern() if pixels is None else pixels
    colour = pixels.ndim == 3
    bits = attributes.get("BitsStored") or pixels.itemsize * 8
    defaults = {
        "SpecificCharacterSet": "ISO_IR 192",
        "SOPClassUID": uid.ComputedRadiographyImageStorage,
        "SOPInstanceUID": uid.generate_uid(),
        "SeriesInstanceUID": uid.generate_uid(),
        "StudyInstanceUID": STUDY_UID,
        "AccessionNumber": "A1",
        "StudyDate": "20260314",
        "PatientID": "P1",
        "PatientName": "Sample^Adult",
        "PatientAge": "055Y",
        "Modality": "CR",
        "BodyPartExamined": "CHEST",
        "Rows": pixels.shape[0],
        "Columns": pixels.shape[1],
        "SamplesPerPixel": 3 if colour else 1,
        "PlanarConfiguration": 0 if colour else None,
        "PhotometricInterpretation": "RGB" if colour else "MONOCHROME2",
        "BitsAllocated": pixels.itemsize * 8,
        "BitsStored": bits,
        "HighBit": bits - 1,
        "PixelRepresentation": int(pixels.dtype.kind == "i"),
        "PixelData": pixels.tobytes(),
    }
    dataset = item(**(defaults | attributes))
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    return dataset


def item(**attributes):
    dataset = Dataset()
    dataset.update({keyword: value for keyword, value in attributes.items() if value is not None})
    return dataset


def lookup_table(entries, bits, first_mapped=0):
    """A LUT sequence. Entries of type uint8 are packed two to a word."""
    table = Dataset()
    table.add_new("LUTDescriptor", "US", [len(entries) % 65536, first_mapped % 65536, bits])
    table.add_new("LUTData", "OW", entries.tobytes())
    return [table]


def with_syntax(dataset, syntax, stream=None):
    """`stream` is the frame, already compressed in that syntax."""
    dataset.file_meta.TransferSyntaxUID = syntax
    if stream is not None:
        dataset.add_new("PixelData", "OB", encapsulate([bytes(stream)]))
    return dataset


def save(dataset, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(dataset))
    return path


def write_dicom(path, pixels=None, **attributes):
    return save(build_dicom(pixels, **attributes), path)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """The bytes of a ZIP, from a mapping of names to contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def encoded(dataset):
    buffer = io.BytesIO()
    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_transfer_syntax:
        # pydicom writes no syntax that is newer than itself, so a stand-in is swapped for it.
        stand_in = uid.UID("9" * len(syntax))
        stand_in.set_private_encoding(implicit_vr=False, little_endian=True)
        dataset = with_syntax(deepcopy(dataset), stand_in)
        dataset["PixelData"].is_undefined_length = True
        dataset.save_as(buffer, enforce_file_format=True, implicit_vr=False, little_endian=True)
        return buffer.getvalue().replace(stand_in.encode(), syntax.encode())
    dataset.save_as(buffer, enforce_file_format=True)
    return buffer.getvalue()
