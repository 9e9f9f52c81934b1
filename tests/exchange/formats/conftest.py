import warnings

import pytest
from PIL import Image

from radassist.exchange.document import ReportDocument
from radassist.imaging.headers import read_header
from radassist.records.entries import History
from tests import signed_reports as reports
from tests.dicom_files import pattern

MISSING = dict.fromkeys(
    [
        *reports.HEADER,
        *("PatientID", "AccessionNumber", "StudyDate", "StudyInstanceUID", "SeriesInstanceUID"),
    ]
)
SLOPPY = {
    "PatientName": "Длинная" * 12 + "^Имя",
    "PatientID": "9" * 70,
    "IssuerOfPatientID": "A\\B",
    "PatientSex": "UNKNOWN",
    "AccessionNumber": "2026-CHEST-0000012345",
    "StudyID": "S" * 20,
    "StudyDescription": "胸部\\" * 40,
    "ReferringPhysicianName": "a^b^c^d^e^f^g",
    "InstitutionName": "Hospital " * 12,
    "SeriesInstanceUID": "1.02.abc",
    "PlacerOrderNumberImagingServiceRequest": "7" * 80,
}


def _png(folder):
    path = folder / "a chest radiograph, ünnamed.png"
    Image.fromarray(pattern()).save(path)
    return read_header(path)


CASES = {
    "final": lambda folder: reports.final(reports.write_study(folder)),
    "amended": lambda folder: reports.amended(reports.write_study(folder)),
    "retracted": lambda folder: reports.retracted(reports.write_study(folder)),
    "imported": lambda folder: ReportDocument(
        reports.write_study(folder), History(report=reports.imported())
    ),
    "missing": lambda folder: reports.final(reports.write_study(folder, **MISSING)),
    "sloppy": lambda folder: reports.final(
        reports.write_study(folder, **SLOPPY), reader="读者=^\\|" * 20
    ),
    "scripts": lambda folder: reports.final(
        reports.write_study(folder, PatientName="Wang^Xiao=王^小"), reader="د. سمير"
    ),
    "png": lambda folder: reports.final(_png(folder)),
}


@pytest.fixture
def case(tmp_path):
    # pydicom warns of each sloppy value. pytest restores the filters after the test.
    warnings.filterwarnings("ignore", module="pydicom.valuerep")
    return lambda name: CASES[name](tmp_path)


@pytest.fixture(params=CASES)
def document(request, case):
    return case(request.param)


@pytest.fixture
def study(tmp_path):
    return reports.write_study(tmp_path)
