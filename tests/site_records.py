"""Fills the records with made-up patients and signed reports."""

from datetime import UTC, datetime
from itertools import count

from radassist.imaging.listing import find_studies
from radassist.records.corrections.log import CorrectionLog
from radassist.records.entries import SignedReport, Statement
from radassist.reporting.report import Report
from tests.dicom_files import write_dicom

READER = "Imelda Quist"
_NUMBERS = count(1)


def write_study(folder, accession, pixels=None, **attributes):
    """Of a patient of its own, unless told otherwise."""
    own = {"PatientID": f"P-{accession}", "StudyInstanceUID": f"2.25.77{next(_NUMBERS):06}"}
    path = folder / f"source-{next(_NUMBERS)}.dcm"
    write_dicom(path, pixels, AccessionNumber=accession, **(own | attributes))
    (study,) = find_studies([path]).studies
    return study


def text_of(draft):
    sections = {"findings": [], "impression": []}
    for sentence in draft.sentences:
        sections[sentence.slot.section].append(sentence.text)
    return "\n\n".join(f"{name.upper()}:\n{' '.join(texts)}" for name, texts in sections.items())


def signed_report(text=None, draft=None, **more):
    """Without a text, it is the draft as it stands."""
    usual = {"reader": READER, "signed_at": datetime.now(UTC), "seconds": 30.0}
    written = draft.sentences if draft else ()
    report = Report(text or text_of(draft))
    return SignedReport(report=report, draft=draft, **(usual | {"written": written} | more))


def sign(records, study, text=None, draft=None, **more):
    records.add_studies([study])
    records.reports.sign(study.key, signed_report(text, draft, **more))
    assert CorrectionLog(records).complete(study.key) == []
    return study


def statement(text):
    return Statement(text=text, reader=READER, signed_at=datetime.now(UTC))


def everything_in(folder):
    """Every file's name and bytes, to search for what should not be there."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return b"\0".join(bytes(path.relative_to(folder)) + path.read_bytes() for path in files)
