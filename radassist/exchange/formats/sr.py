"""A Basic Text SR that follows TID 2000, Basic Diagnostic Imaging Report."""

from collections.abc import Iterator, Sequence

from highdicom.sr import (
    CodeContentItem,
    CodedConcept,
    ContainerContentItem,
    ContentItem,
    ContentSequence,
    PnameContentItem,
    TextContentItem,
)
from pydicom import Dataset
from pydicom.uid import BasicTextSRStorage

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.exchange.formats import dicom
from radassist.exchange.formats.dicom import LONG, SHORT, identifier, item
from radassist.exchange.formats.sheet import signed_sheet
from radassist.records.entries import Statement
from radassist.reporting.report import Heading, Report

SERIES = 9000
FINDING = CodedConcept("121071", "DCM", "Finding")
PROCEDURE = CodedConcept("121065", "DCM", "Procedure Description")
COMMENT = CodedConcept("121106", "DCM", "Comment")
ADDENDUM = CodedConcept("55107-7", "LN", "Addendum")
# A heading of CID 7001, and the element of CID 7002 that holds its text.
SECTIONS = {
    Heading.INDICATION: (
        CodedConcept("18785-6", "LN", "Indications for Procedure"),
        CodedConcept("11329-0", "LN", "History"),
    ),
    Heading.TECHNIQUE: (CodedConcept("55111-9", "LN", "Current Procedure Descriptions"), PROCEDURE),
    Heading.COMPARISON: (CodedConcept("55114-3", "LN", "Prior Procedure Descriptions"), PROCEDURE),
    Heading.FINDINGS: (CodedConcept("59776-5", "LN", "Findings"), FINDING),
    Heading.IMPRESSION: (
        CodedConcept("19005-8", "LN", "Impressions"),
        CodedConcept("121073", "DCM", "Impression"),
    ),
}


def structured_report(document: ReportDocument) -> Dataset:
    dataset = _new_report(document)
    root = ContainerContentItem(dicom.REPORT_TITLE, is_content_continuous=False, template_id="2000")
    root.ContentSequence = ContentSequence([*_context(document), *_sections(document)])
    dataset.update(root)
    dataset.CompletionFlag = "COMPLETE"
    dataset.CompletionFlagDescription = document.status.capitalize()
    dataset.PreliminaryFlag = "FINAL"
    dataset.VerificationFlag = "VERIFIED"
    dataset.VerifyingObserverSequence = [_verifier(document, s) for s in document.signatures]
    dataset.ReferencedPerformedProcedureStepSequence = []
    dataset.PerformedProcedureCodeSequence = []
    dataset.ReferencedRequestSequence = [_request(document, dataset.AccessionNumber)]
    images = dicom.referable(document.study.images)
    if evidence := [(i.series_uid, i.class_uid, i.instance_uid) for i in images]:
        dataset.CurrentRequestedProcedureEvidenceSequence = [_in_study(document, evidence)]
    if earlier := [_new_report(version) for version in document.versions[:-1]]:
        replaced = [(e.SeriesInstanceUID, e.SOPClassUID, e.SOPInstanceUID) for e in earlier]
        dataset.PredecessorDocumentsSequence = [_in_study(document, replaced)]
    return dataset


def _new_report(document: ReportDocument) -> Dataset:
    return dicom.new_instance(document, BasicTextSRStorage, "SR", SERIES)


def _context(document: ReportDocument) -> list[ContentItem]:
    """TID 1204, then TID 1002."""
    return [
        CodeContentItem(
            CodedConcept("121049", "DCM", "Language of Content Item and Descendants"),
            CodedConcept("en", "RFC5646", "English"),
            "HAS CONCEPT MOD",
        ),
        PnameContentItem(
            CodedConcept("121008", "DCM", "Person Observer Name"),
            dicom.reader_name(document.latest),
            "HAS OBS CONTEXT",
        ),
    ]


def _sections(document: ReportDocument) -> Iterator[ContentItem]:
    """Retracted text is only a comment, so that no system files it as findings."""
    sheet = signed_sheet(document)
    yield _section(COMMENT, COMMENT, "\n".join(sheet.head))
    if document.status is ReportStatus.RETRACTED:
        yield from (_section(COMMENT, COMMENT, "\n".join(part.lines)) for part in sheet.parts)
        return
    first, *addenda = sheet.parts
    for body in Report(first.text).bodies():
        if text := first.text[body.start : body.end].strip():
            yield _section(*SECTIONS[body.heading], text)
    yield _section(COMMENT, COMMENT, first.closing)
    for addendum in addenda:
        section = _section(ADDENDUM, FINDING, addendum.text)
        section.ContentSequence.append(_text(COMMENT, addendum.closing))
        yield section


def _section(heading: CodedConcept, element: CodedConcept, text: str) -> ContentItem:
    section = ContainerContentItem(heading, False, relationship_type="CONTAINS")
    section.ContentSequence = ContentSequence([_text(element, text)])
    return section


def _text(name: CodedConcept, text: str) -> ContentItem:
    """PS3.3 C.17.3: lines end in CR LF, and there are no tabs."""
    return TextContentItem(name, text.replace("\n", "\r\n").replace("\t", " "), "CONTAINS")


def _verifier(document: ReportDocument, signature: Statement) -> Dataset:
    return item(
        VerifyingObserverName=dicom.reader_name(signature),
        VerifyingObserverIdentificationCodeSequence=[],
        VerifyingOrganization=dicom.description(document.study.institution) or "Not recorded",
        VerificationDateTime=f"{signature.signed_at.astimezone():%Y%m%d%H%M%S%z}",
    )


def _request(document: ReportDocument, accession: str) -> Dataset:
    study = document.study
    return item(
        StudyInstanceUID=document.study_uid,
        ReferencedStudySequence=[],
        AccessionNumber=accession,
        PlacerOrderNumberImagingServiceRequest=identifier(study.placer_order, LONG),
        FillerOrderNumberImagingServiceRequest=identifier(study.filler_order, LONG),
        RequestedProcedureID=identifier(study.procedure_id, SHORT),
        RequestedProcedureDescription="",
        RequestedProcedureCodeSequence=[],
    )


def _in_study(document: ReportDocument, instances: Sequence[tuple[str, str, str]]) -> Dataset:
    """PS3.3 table C.17-3. Each instance is given by its series, class and own UID."""
    series: dict[str, list[Dataset]] = {}
    for series_uid, sop_class, instance in instances:
        series.setdefault(series_uid, []).append(dicom.reference(sop_class, instance))
    return item(
        StudyInstanceUID=document.study_uid,
        ReferencedSeriesSequence=[
            item(SeriesInstanceUID=uid, ReferencedSOPSequence=references)
            for uid, references in series.items()
        ],
    )
