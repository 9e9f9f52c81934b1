"""The layout of an export. A line of `cases.jsonl` holds the fields listed here, and no other."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from radassist.drafting.draft import View
from radassist.errors import RadAssistError
from radassist.language.slots import Section
from radassist.language.tags import TAGS
from radassist.records.corrections.cases import Box, CaseImage, CaseSentence, TrainingCase
from radassist.records.corrections.changes import Evidence

FORMAT = 1
CASES = "cases.jsonl"
SUMMARY = "summary.json"
IMAGES = "images"


@dataclass(frozen=True, kw_only=True)
class _Versioned:
    format: int


@dataclass(frozen=True, kw_only=True)
class _Image:
    file: str
    view: View | None
    anteroposterior: bool | None
    boxes: dict[str, Box]


@dataclass(frozen=True, kw_only=True)
class _Line(_Versioned):
    study: str
    patient: str
    images: tuple[_Image, ...]
    findings: str
    impression: str
    sentences: tuple[CaseSentence, ...]
    evidence: dict[str, Evidence]
    synthetic: bool


def case_line(case: TrainingCase) -> bytes:
    """Of a case whose images are already in the export."""
    line = _Line(
        format=FORMAT,
        study=case.study,
        patient=case.patient,
        images=tuple(
            _Image(
                file=f"{IMAGES}/{image.path.name}",
                view=image.view,
                anteroposterior=image.anteroposterior,
                boxes=image.boxes,
            )
            for image in case.images
        ),
        findings=case.text(Section.FINDINGS),
        impression=case.text(Section.IMPRESSION),
        sentences=case.sentences,
        evidence=case.evidence,
        synthetic=case.synthetic,
    )
    return msgspec.json.encode(line) + b"\n"


def read_export(folder: Path) -> Iterator[TrainingCase]:
    """The cases that have an image."""
    path = folder / CASES
    if not path.is_file():
        raise RadAssistError(f"{folder} is not a training export: it has no {CASES}.")
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip() and (case := _case(line, folder)).images:
                    yield case
            except (msgspec.DecodeError, ValueError) as error:
                raise RadAssistError(f"{path}, line {number}: {error}.") from error


def _case(encoded: bytes, folder: Path) -> TrainingCase:
    if msgspec.json.decode(encoded, type=_Versioned).format > FORMAT:
        raise ValueError("it is from a newer RadAssist. Upgrade to read it")
    line = msgspec.json.decode(encoded, type=_Line)
    tags = [*line.evidence, *(tag for image in line.images for tag in image.boxes)]
    if unknown := set(tags) - TAGS.keys():
        raise ValueError(f"{min(unknown)!r} is not a finding that RadAssist knows")
    return TrainingCase(
        study=line.study,
        patient=line.patient,
        images=tuple(_image(image, folder) for image in line.images),
        sentences=line.sentences,
        evidence=line.evidence,
        synthetic=line.synthetic,
    )


def _image(image: _Image, folder: Path) -> CaseImage:
    # Only the name is used, so that an export cannot point at other files on this machine.
    path = folder / IMAGES / Path(image.file).name
    if not path.is_file():
        raise ValueError(f"the image {image.file} is missing")
    return CaseImage(
        path=path, view=image.view, anteroposterior=image.anteroposterior, boxes=image.boxes
    )
