"""A report as people read it. Every format takes its wording from here."""

import re
from dataclasses import dataclass
from datetime import date, datetime

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.imaging.study import Study
from radassist.records.entries import Statement

UNSIGNED = "Unsigned draft, not for clinical use"
TITLE = "Radiology report"
NOTICES = {
    ReportStatus.FINAL: "",
    ReportStatus.AMENDED: "Amended report: read it with its addenda",
    ReportStatus.RETRACTED: "Entered in error: this report is retracted and must not be used",
}
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Part:
    """What one person wrote at one time."""

    title: str
    text: str
    closing: str = ""
    """Who was told of a critical result, and who signed."""

    @property
    def lines(self) -> list[str]:
        titled = [f"{self.title}:", self.text] if self.title else [self.text]
        return "\n".join([*titled, *(["", self.closing] if self.closing else [])]).split("\n")


@dataclass(frozen=True)
class Sheet:
    notice: str
    """What nobody may miss. Empty for a final report."""
    details: dict[str, str]
    parts: tuple[Part, ...]

    @property
    def head(self) -> list[str]:
        details = [f"{label}: {value}" for label, value in self.details.items()]
        return [*([self.notice, ""] if self.notice else []), TITLE, *details]

    @property
    def text(self) -> str:
        blocks = [self.head, *(part.lines for part in self.parts)]
        return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def signed_sheet(document: ReportDocument) -> Sheet:
    history = document.history
    parts = [_part("", document.signatures[0], imported=history.report.imported)]
    parts += [_part(f"ADDENDUM {n}", addendum) for n, addendum in enumerate(history.addenda, 1)]
    if history.retraction:
        withdrawn = "\n\n".join("\n".join(part.lines) for part in parts)
        reason = _part("REASON FOR RETRACTION", history.retraction)
        parts = [reason, Part("RETRACTED TEXT", withdrawn)]
    details = _details(document.study, document.status.capitalize(), document.model)
    return Sheet(NOTICES[document.status], details, tuple(parts))


def unsigned_sheet(study: Study, text: str, *, title: str = "", model: str | None = None) -> Sheet:
    return Sheet(UNSIGNED, _details(study, "Unsigned", model), (Part(title, printable(text)),))


def printable(text: str) -> str:
    """Pasted control characters show as nothing, but would break HL7 framing, DICOM and XML."""
    return CONTROL.sub(" ", LINE_BREAK.sub("\n", text))


def single_line(text: str) -> str:
    return " ".join(printable(text).split())


def name_components(name: str) -> list[str]:
    """Family, given, middle, prefix and suffix, from the first script that a DICOM name has."""
    group = next((group for group in single_line(name).split("=") if group.strip("^ ")), "")
    return [component.strip() for component in [*group.split("^", 4), "", "", "", ""][:5]]


def display_name(name: str) -> str:
    """In each script that it has."""
    spellings = []
    for group in name.split("="):
        family, given, middle, prefix, suffix = name_components(group)
        others = " ".join(filter(None, [prefix, given, middle, suffix]))
        spellings.append(", ".join(filter(None, [family, others])))
    return " / ".join(filter(None, spellings))


def _details(study: Study, status: str, model: str | None) -> dict[str, str]:
    patient = study.patient
    issuer = f" ({patient.issuer})" if patient.id and patient.issuer else ""
    time = f" {study.study_time:%H:%M}" if study.study_date and study.study_time else ""
    details = {
        "Status": status,
        "Patient": display_name(patient.name) or "Not recorded",
        "Patient ID": patient.id + issuer or "Not recorded",
        "Born": _day(patient.birth_date),
        "Sex": patient.sex,
        "Accession": study.accession or "Not recorded",
        "Study": study.description,
        "Study date": _day(study.study_date) + time,
        "Study UID": study.uid,
        "Referrer": display_name(study.referring_physician),
        "Institution": study.institution,
        "Drafted by": f"A machine-learning model (RadAssist, {model})" if model else "",
    }
    return {label: single_line(value) for label, value in details.items() if value}


def _part(title: str, statement: Statement, *, imported: bool = False) -> Part:
    when = f"{'in another system; imported ' if imported else ''}{_moment(statement.signed_at)}"
    closing = [call.sentence for call in statement.calls]
    closing.append(f"Signed by {statement.reader.strip() or 'an unnamed reader'}, {when}")
    return Part(title, printable(statement.text), "\n".join(map(single_line, closing)))


def _day(day: date | None) -> str:
    """With the month in letters, whatever the locale, so that no country misreads it."""
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}" if day else ""


def _moment(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{_day(local)} {local:%H:%M %z}"
