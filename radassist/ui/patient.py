"""Who is being read."""

from datetime import date

from radassist.imaging.study import Study
from radassist.ui.widgets import Bar, Line

SEPARATOR = "  ·  "


def patient_name(study: Study) -> str:
    family, *others = study.patient.name.split("=")[0].split("^")
    return ", ".join(filter(None, [family, " ".join(filter(None, others))])) or "No name"


def day(value: date | None) -> str:
    """With the month in letters, which no country reads the wrong way round."""
    return f"{value.day} {value:%b %Y}" if value else ""


class PatientBanner(Bar):
    def __init__(self) -> None:
        super().__init__("banner")
        self.name = Line("RadAssist", style="patient")
        self._patient, self._study = Line(style="muted"), Line(style="muted")
        self.fill(self.name, self._patient, self._study, stretch=self._patient)

    def show_study(self, study: Study) -> None:
        patient = study.patient
        self.name.setText(patient_name(study))
        self._patient.setText(
            _line(("ID ", patient.id), ("Born ", day(patient.birth_date)), ("", patient.sex))
        )
        self._study.setText(
            _line(
                ("", study.description),
                ("Accession ", study.accession),
                ("", day(study.study_date)),
            )
        )


def _line(*fields: tuple[str, str]) -> str:
    return SEPARATOR.join(name + value for name, value in fields if value)
