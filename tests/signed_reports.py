"""Builds signed reports for tests of what leaves the app."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np

from radassist.drafting.draft import Draft, Finding, Heatmap, Sentence, Status, View
from radassist.exchange.document import ReportDocument
from radassist.imaging.headers import read_header
from radassist.language.slots import Role, Section, Slot, Topic
from radassist.language.tags import Side, State
from radassist.records.entries import History, SignedReport, Statement
from radassist.reporting.report import Report
from tests.dicom_files import write_dicom

SIGNED_AT = datetime(2026, 3, 14, 12, 30, 5, tzinfo=UTC)
READER = "Dr Zoë O'Neil"
MODEL = "tiny-0a1b2c"
SIGNS = 'Gap ≥ 5 mm | a^b & c~d \\ <b>bold</b> &amp; \\F\\ \\.br\\ "quoted"'
SCRIPTS = ("左侧胸腔积液，大小一", "انصباب جنبي صغير", "Пневмоторакса нет")
FINDINGS = "\n".join(["Small left pleural effusion. No pneumothorax.", "", SIGNS, '""', *SCRIPTS])
IMPRESSION = "Left pleural effusion."
TEXT = (
    "INDICATION: Cough.\nTECHNIQUE: PA view.\nCOMPARISON: \n\n"
    f"FINDINGS:\n{FINDINGS}\n\nIMPRESSION:\n{IMPRESSION}"
)
ADDENDUM = Statement(
    text="There is also a right rib fracture.\nDisplaced ≥ 2 mm.",
    reader="Dr Second",
    signed_at=SIGNED_AT + timedelta(hours=1),
)
RETRACTION = Statement(
    text="Wrong patient & film.", reader="Dr Third", signed_at=SIGNED_AT + timedelta(hours=2)
)
HEADER = {
    "PatientName": "Müller^Jürgen^^Prof",
    "IssuerOfPatientID": "North & South",
    "PatientBirthDate": "19700102",
    "PatientSex": "M",
    "StudyTime": "101500",
    "StudyID": "7",
    "StudyDescription": "Chest PA",
    "ReferringPhysicianName": "Ward^Ann",
    "InstitutionName": "General Hospital",
}


def write_study(folder, pixels=None, **attributes):
    return read_header(write_dicom(folder / "image.dcm", pixels, **(HEADER | attributes)))


def finding(tag="pleural_effusion", state=State.PRESENT, side=Side.LEFT):
    """Its heat is low on the image's right."""
    attention = np.zeros((8, 8))
    attention[6, 6] = 1
    heatmap = Heatmap.of(0, attention)
    return Finding(
        tag=tag, state=state, side=side, probability=0.9, heatmap=heatmap, peak=(0.8, 0.8)
    )


def signed(text=TEXT, *, findings=None, **changes):
    slot = Slot(section=Section.FINDINGS, role=Role.ROUTINE, topic=Topic.BONES)
    written = (Sentence(text="The bones are intact.", slot=slot),)
    draft = Draft(
        status=Status.DRAFTED,
        model=MODEL,
        views=(View.FRONTAL,),
        findings=tuple(findings or [finding()]),
        sentences=written,
    )
    report = SignedReport(
        report=Report(text), written=written, reader=READER, signed_at=SIGNED_AT, draft=draft
    )
    return replace(report, **changes)


def imported():
    return signed(draft=None, written=(), imported=True)


def final(study, *arguments, **changes):
    return ReportDocument(study, History(report=signed(*arguments, **changes)))


def amended(study):
    return ReportDocument(study, History(report=signed(), addenda=(ADDENDUM,)))


def retracted(study):
    history = History(report=signed(), addenda=(ADDENDUM,), retraction=RETRACTION)
    return ReportDocument(study, history)
