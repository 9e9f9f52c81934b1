"""HL7 v2.5.1 ORU^R01."""

from dataclasses import dataclass
from datetime import datetime

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.exchange.formats.sheet import name_components, signed_sheet, single_line
from radassist.imaging.study import Priority, Study

REPORT = "18748-4^Diagnostic Imaging Report^LN"
STUDY_UID = "110180^Study Instance UID^DCM"
# Tables 0123 and 0085. Only the second can say that a result was wrong.
STATUSES = {
    ReportStatus.FINAL: ("F", "F"),
    ReportStatus.AMENDED: ("C", "C"),
    ReportStatus.RETRACTED: ("C", "W"),
}
ESCAPES = str.maketrans(
    {"\\": "\\E\\", "|": "\\F\\", "^": "\\S\\", "&": "\\T\\", "~": "\\R\\"},
)
NULL = '""'


@dataclass(frozen=True, kw_only=True)
class Routing:
    sending_facility: str = ""
    receiving_application: str = ""
    receiving_facility: str = ""


def oru_message(document: ReportDocument, routing: Routing | None = None) -> bytes:
    """Each line of the report is one OBX segment, which needs no escape for line breaks."""
    study = document.study
    _, status = STATUSES[document.status]
    lines = signed_sheet(document).text.removesuffix("\n").split("\n")
    observations = [("TX", REPORT, str(n), _escape(line)) for n, line in enumerate(lines, 1)]
    if study.uid:
        observations.append(("ST", STUDY_UID, "1", _value(study.uid)))
    segments = [
        _header(document, routing or Routing()),
        _patient(study),
        _request(document),
        *(
            _segment("OBX", {1: str(n), 2: kind, 3: code, 4: line, 5: value, 11: status})
            for n, (kind, code, line, value) in enumerate(observations, 1)
        ),
    ]
    return "".join(f"{segment}\r" for segment in segments).encode()


def _header(document: ReportDocument, routing: Routing) -> str:
    fields = {
        2: "^~\\&",
        3: "RadAssist",
        4: _value(routing.sending_facility),
        5: _value(routing.receiving_application),
        6: _value(routing.receiving_facility),
        7: _moment(document.latest.signed_at),
        9: "ORU^R01^ORU_R01",
        10: document.message_id,
        11: "P",
        12: "2.5.1",
        18: "UNICODE UTF-8",
    }
    # MSH-1 is the field separator itself.
    return _segment("MSH", {number - 1: value for number, value in fields.items()})


def _patient(study: Study) -> str:
    patient = study.patient
    names = [_value(*_name(group)) for group in patient.name.split("=")]
    fields = {
        1: "1",
        # Both are required. Neither a made-up ID nor the null, which erases, may stand in.
        3: _value(patient.id, "", "", patient.issuer if patient.id else "", "MR"),
        5: "~".join(filter(None, names)) or "^^^^^^U",
        7: patient.birth_date.isoformat().replace("-", "") if patient.birth_date else "",
        8: patient.sex if patient.sex in ("M", "F", "O") else "",
    }
    return _segment("PID", fields)


def _request(document: ReportDocument) -> str:
    study, procedure = document.study, document.study.procedure
    status, _ = STATUSES[document.status]
    day = study.study_date.isoformat().replace("-", "") if study.study_date else ""
    fields = {
        1: "1",
        2: _value(study.placer_order),
        3: _value(study.filler_order or study.accession),
        4: _value(procedure.value, procedure.meaning, procedure.scheme) if procedure else REPORT,
        7: f"{day}{study.study_time:%H%M%S}" if day and study.study_time else day,
        16: _value("", *_name(study.referring_physician)),
        18: _value(study.accession),
        19: _value(study.procedure_id),
        22: _moment(document.latest.signed_at),
        24: "RAD",
        25: status,
        27: "^^^^^S" if study.priority is Priority.STAT else "",
        32: "&" + _value(document.latest.reader),
    }
    return _segment("OBR", fields)


def _segment(name: str, fields: dict[int, str]) -> str:
    return "|".join([name, *(fields.get(n, "") for n in range(1, max(fields) + 1))]).rstrip("|")


def _name(name: str) -> list[str]:
    """HL7 has the suffix before the prefix."""
    family, given, middle, prefix, suffix = name_components(name)
    return [family, given, middle, suffix, prefix]


def _value(*components: str) -> str:
    return "^".join(_escape(single_line(component)) for component in components).rstrip("^")


def _escape(text: str) -> str:
    return "\\X2222\\" if text == NULL else text.translate(ESCAPES)


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone():%Y%m%d%H%M%S%z}"
