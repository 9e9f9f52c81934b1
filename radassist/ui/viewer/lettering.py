"""The words in an image's corners, and the patient's directions at its edges."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from radassist.drafting.draft import Correction, Draft
from radassist.imaging.study import Study
from radassist.ui.patient import day, patient_name
from radassist.ui.theme import Colour
from radassist.workflow.hanging import view_name
from radassist.workflow.orientation import Edges, contradicts, describe, stated_edges

MARGIN = 7
Align = Qt.AlignmentFlag
Line = tuple[str, Colour]


@dataclass(frozen=True)
class Lettering:
    patient: tuple[str, ...] = ()
    date: str = ""
    view: str = ""
    prior: bool = False
    edges: Edges | None = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, study: Study, draft: Draft | None, image: int, *, prior: bool) -> Self:
        header, edges, warnings = study.images[image], stated_edges(study, image), []
        if header.notice:
            warnings.append(header.notice.capitalize())
        if header.for_processing:
            warnings.append("Raw detector data")
        if edges and draft and contradicts(draft, image, edges):
            edges = None
            warnings.append("The header's orientation does not fit the image")
        number = f"{image + 1}/{len(study.images)}" if len(study.images) > 1 else ""
        time = f" {study.study_time:%H:%M}" if study.study_time is not None else ""
        return cls(
            patient=(patient_name(study), study.patient.id),
            date=day(study.study_date) + time if study.study_date else "",
            view="  ".join(filter(None, (view_name(study, draft, image), number))),
            prior=prior,
            edges=edges,
            warnings=tuple(warnings),
        )

    def placed(self, correction: Correction, status: list[str]) -> dict[Align, list[Line]]:
        """The lines at each corner and edge, for an image that is shown this way round."""
        plain, warning = Colour.TEXT, Colour.ABNORMAL
        date = (f"PRIOR  {self.date}", warning) if self.prior else (self.date, plain)
        warnings = [(text, warning) for text in (*self.warnings, describe(correction))]
        lines = {
            Align.AlignTop | Align.AlignLeft: [(text, plain) for text in self.patient],
            Align.AlignTop | Align.AlignRight: [date],
            Align.AlignBottom | Align.AlignLeft: [*warnings, (self.view, plain)],
            Align.AlignBottom | Align.AlignRight: [(text, Colour.MUTED) for text in status],
        }
        if self.edges:
            # One of each opposite pair says it all, but the sides are worth saying twice.
            edges = self.edges.shown(correction)
            lines[Align.AlignVCenter | Align.AlignLeft] = [(edges.left, plain)]
            lines[Align.AlignVCenter | Align.AlignRight] = [(edges.right, plain)]
            lines[Align.AlignBottom | Align.AlignHCenter] = [(edges.bottom, plain)]
        return {corner: [line for line in here if line[0]] for corner, here in lines.items()}


def paint_lettering(painter: QPainter, view: QRectF, placed: dict[Align, list[Line]]) -> None:
    area, metrics = view.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN), painter.fontMetrics()
    date = placed[Align.AlignTop | Align.AlignRight]
    name_width = area.width() - MARGIN - sum(metrics.horizontalAdvance(text) for text, _ in date)
    for corner, lines in placed.items():
        upwards = bool(corner & Align.AlignBottom)
        width = name_width if corner == Align.AlignTop | Align.AlignLeft else area.width()
        for row, (text, colour) in enumerate(lines[::-1] if upwards else lines):
            shown = metrics.elidedText(
                " ".join(text.splitlines()), Qt.TextElideMode.ElideRight, int(width)
            )
            place = area.translated(0, metrics.height() * (-row if upwards else row))
            paint_text(painter, painter.boundingRect(place, corner, shown), shown, colour)


def paint_text(painter: QPainter, place: QRectF, text: str, colour: Colour) -> None:
    """On a dark plate, to show on bone as on air."""
    painter.fillRect(place.adjusted(-3, 0, 3, 0), QColor(0, 0, 0, 215))
    painter.setPen(QColor(colour))
    painter.drawText(place, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
