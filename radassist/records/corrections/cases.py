"""A signed report as training sees it, whether it comes from this log or from an export."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from radassist.drafting.draft import Correction, View
from radassist.drafting.gate import (
    RADIOGRAPH_MODALITIES,
    header_says_anteroposterior,
    object_to_study,
)
from radassist.imaging.study import Study
from radassist.language.labeller import label_report
from radassist.language.slots import Section
from radassist.language.tags import State
from radassist.records.corrections.changes import Basis, Evidence
from radassist.records.corrections.log import CorrectionLog
from radassist.records.corrections.pseudonyms import Pseudonyms
from radassist.records.entries import History, SignedReport
from radassist.records.store import Records
from radassist.reporting.corrections import Fate

Box = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the image."""


@dataclass(frozen=True, kw_only=True)
class CaseImage:
    path: Path
    """An 8-bit grey PNG, the way up that the reader set it."""
    view: View | None = None
    """None where no model has looked at it, as in an imported archive."""
    anteroposterior: bool | None = None
    """By the header."""
    boxes: dict[str, Box] = field(default_factory=dict)
    """Those that the reader drew or moved, by tag."""
    burned_in: bool = False
    """The header says that its pixels identify the patient."""


@dataclass(frozen=True, kw_only=True)
class CaseSentence:
    section: Section
    text: str
    fate: Fate
    """Kept, edited or added. Every sentence of an imported report was added."""


@dataclass(frozen=True, kw_only=True)
class TrainingCase:
    study: str
    patient: str
    """A pseudonym, as is `study`. Both are the same in this log and in its exports."""
    images: tuple[CaseImage, ...]
    sentences: tuple[CaseSentence, ...]
    """The findings and the impression as signed."""
    evidence: dict[str, Evidence]
    """By tag, addenda included. One that is left out was not mentioned."""
    synthetic: bool = False
    """The sentences were regenerated from the evidence, so they are not the site's wording."""

    def text(self, section: Section) -> str:
        return "\n".join(s.text for s in self.sentences if s.section is section)


class LoggedCases:
    """Every signed, unretracted report of this machine that has an image, oldest first."""

    def __init__(self, records: Records) -> None:
        self._records, self._log = records, CorrectionLog(records)
        self._pseudonyms = Pseudonyms(records.database)

    def __iter__(self) -> Iterator[TrainingCase]:
        for key, history in self._records.reports.all_signed():
            study = self._records.study(key)
            if study and (case := self.case(study, history)).images:
                yield case

    def case(self, study: Study, history: History) -> TrainingCase:
        signed = history.report
        self._log.keep_pixels(study, signed)
        changes = self._log.changes(study.key, history)
        return TrainingCase(
            study=self._pseudonyms.study(study),
            patient=self._pseudonyms.patient(study),
            images=tuple(self._images(study, signed)),
            sentences=tuple(
                CaseSentence(section=Section(s.heading), text=s.after, fate=s.fate)
                for s in changes.sentences
                if s.after
            ),
            evidence=_amended(changes.evidence, history),
        )

    def _images(self, study: Study, signed: SignedReport) -> Iterator[CaseImage]:
        for image, correction in self._log.pixels.kept(study.key).items():
            yield CaseImage(
                path=self._log.pixels.path(study.key, image),
                view=_view(study, signed, image),
                anteroposterior=header_says_anteroposterior(study, study.images[image]),
                burned_in=study.images[image].burned_in,
                boxes={
                    tag: _turned(drawn.box, correction)
                    for tag, drawn in signed.boxes.items()
                    if drawn.image == image
                },
            )


def _amended(evidence: dict[str, Evidence], history: History) -> dict[str, Evidence]:
    """An addendum overrules the report wherever it differs."""
    amended = dict(evidence)
    for addendum in history.addenda:
        for tag, said in label_report(addendum.text).items():
            held = amended.get(tag)
            if not held or held.state is not said.state or said.side not in (None, held.side):
                side = None if said.state is State.ABSENT else said.side
                amended[tag] = Evidence(state=said.state, side=side, basis=Basis.CORRECTED)
    return amended


def _view(study: Study, signed: SignedReport, image: int) -> View | None:
    """A child's or an animal's chest is not one that the model may learn from."""
    header = study.images[image]
    radiograph = header.modality.upper() in RADIOGRAPH_MODALITIES and not header.for_processing
    if object_to_study(study) or not radiograph:
        return View.OTHER
    views = signed.draft.views if signed.draft else ()
    return views[image] if image < len(views) else None


def _turned(box: Box, correction: Correction) -> Box:
    x, y, width, height = box
    if correction.mirrored:
        x = 1 - x - width
    for _ in range(correction.quarter_turns % 4):
        x, y, width, height = 1 - y - height, x, height, width
    return x, y, width, height
