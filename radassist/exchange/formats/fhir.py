"""A FHIR R4 DiagnosticReport that contains the resources which it refers to."""

from base64 import b64encode
from html import escape
from typing import Any

from msgspec import json

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.exchange.formats.findings import StatedFinding, stated_findings
from radassist.exchange.formats.sheet import (
    TITLE,
    display_name,
    name_components,
    signed_sheet,
    single_line,
)
from radassist.imaging.study import Code, Patient
from radassist.language.tags import TAGS, Side
from radassist.reporting.report import Heading, Report

Json = dict[str, Any]

SYSTEMS = {
    "SCT": "http://snomed.info/sct",
    "LN": "http://loinc.org",
    "DCM": "http://dicom.nema.org/resources/ontology/DCM",
    "0074": "http://terminology.hl7.org/CodeSystem/v2-0074",
    "0203": "http://terminology.hl7.org/CodeSystem/v2-0203",
}
STATUSES = {
    ReportStatus.FINAL: "final",
    ReportStatus.AMENDED: "amended",
    ReportStatus.RETRACTED: "entered-in-error",
}
GENDERS = {"M": "male", "F": "female", "O": "other"}
SIDES = {
    Side.LEFT: Code("7771000", "SCT", "Left"),
    Side.RIGHT: Code("24028007", "SCT", "Right"),
    Side.BILATERAL: Code("51440002", "SCT", "Bilateral"),
}
SUBJECT = {"reference": "#patient"}


def diagnostic_report(document: ReportDocument) -> bytes:
    study, text = document.study, signed_sheet(document).text
    findings = stated_findings(document)
    observations = [_observation(document, finding) for finding in findings]
    names = dict.fromkeys(single_line(signature.reader) for signature in document.signatures)
    report = {
        "resourceType": "DiagnosticReport",
        "id": str(document.report_id),
        "text": {
            "status": "additional",
            "div": f'<div xmlns="http://www.w3.org/1999/xhtml"><pre>{escape(text)}</pre></div>',
        },
        "contained": [_patient(study.patient), *observations],
        "identifier": [
            {"system": "urn:ietf:rfc:3986", "value": document.report_id.urn},
            _identifier(
                Code("ACSN", "0203", "Accession ID"), study.accession, study.accession_issuer
            ),
        ],
        "status": STATUSES[document.status],
        "category": [_concept(Code("RAD", "0074", "Radiology"))],
        "code": _concept(
            Code("18748-4", "LN", "Diagnostic Imaging Report"), text=study.description or TITLE
        ),
        "subject": {**SUBJECT, "display": display_name(study.patient.name)},
        # A time of day would need its zone, which the header does not give.
        "effectiveDateTime": study.study_date,
        "issued": document.latest.signed_at.isoformat(timespec="seconds"),
        "resultsInterpreter": [{"type": "Practitioner", "display": name} for name in names],
        "result": [{"reference": f"#{observation['id']}"} for observation in observations],
        "imagingStudy": [_imaging_study(study.uid)],
        "conclusion": _conclusion(document),
        "conclusionCode": [_finding(finding) for finding in findings],
        "presentedForm": [
            {"contentType": "text/plain; charset=utf-8", "data": b64encode(text.encode()).decode()}
        ],
    }
    return json.format(json.encode(_without_blanks(report))) + b"\n"


def _conclusion(document: ReportDocument) -> str:
    """An impression never travels without the addenda that may correct it."""
    sheet = signed_sheet(document)
    first, *later = sheet.parts
    if document.status is ReportStatus.RETRACTED:
        return "\n".join([sheet.notice, *first.lines])
    report = Report(first.text)
    impression = report.section(Heading.IMPRESSION) or report.section(Heading.FINDINGS)
    return "\n\n".join([impression, *("\n".join(part.lines) for part in later)])


def _patient(patient: Patient) -> Json:
    names = [name_components(group) for group in patient.name.split("=")]
    record_number = Code("MR", "0203", "Medical record number")
    return {
        "resourceType": "Patient",
        "id": "patient",
        "identifier": [_identifier(record_number, patient.id, patient.issuer)],
        "name": [
            {"family": family, "given": [given, middle], "prefix": [prefix], "suffix": [suffix]}
            for family, given, middle, prefix, suffix in names
        ],
        "gender": GENDERS.get(patient.sex),
        "birthDate": patient.birth_date,
    }


def _imaging_study(uid: str) -> Json | None:
    identifier = {"system": "urn:dicom:uid", "value": f"urn:oid:{single_line(uid)}"}
    return {"type": "ImagingStudy", "identifier": identifier} if uid else None


def _observation(document: ReportDocument, finding: StatedFinding) -> Json:
    side = finding.side and {
        "code": _concept(Code("272741003", "SCT", "Laterality")),
        "valueCodeableConcept": _concept(SIDES[finding.side]),
    }
    return {
        "resourceType": "Observation",
        "id": finding.tag.replace("_", "-"),
        "status": STATUSES[document.status],
        "code": _concept(Code("121071", "DCM", "Finding")),
        "subject": SUBJECT,
        "valueCodeableConcept": _finding(finding),
        "method": {"text": "Read from the signed text by a rule-based labeller"},
        "component": [side],
    }


def _finding(finding: StatedFinding) -> Json:
    """The codings of one concept must mean the same, so a nodule beside a mass goes as text."""
    codes = finding.codes if len(finding.codes) == 1 else ()
    return _concept(*codes, text=TAGS[finding.tag].label)


def _identifier(kind: Code, value: str, issuer: str) -> Json | None:
    assigner = {"display": single_line(issuer)}
    identifier = {"type": _concept(kind), "value": single_line(value), "assigner": assigner}
    return identifier if value else None


def _concept(*codes: Code, text: str = "") -> Json:
    codings = [{"system": SYSTEMS[c.scheme], "code": c.value, "display": c.meaning} for c in codes]
    return {"coding": codings, "text": single_line(text)}


def _without_blanks(value: Any) -> Any:
    """FHIR allows no null, and no empty string, list or object."""
    if isinstance(value, dict):
        return {key: kept for key, child in value.items() if (kept := _without_blanks(child))}
    if isinstance(value, list):
        return [kept for child in value if (kept := _without_blanks(child))]
    return value
