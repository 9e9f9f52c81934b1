"""A site's own reports, as `export-training` writes them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from radassist.drafting.draft import View
from radassist.drafting.model import Model
from radassist.exchange.training_export.folder import read_export
from radassist.imaging.headers import read_header
from radassist.language.slots import Section
from radassist.language.tags import TAGS, State
from radassist.learning.collections.tables import split_by_hash
from radassist.learning.example import Example
from radassist.learning.finetuning.evidence import trust_in
from radassist.records.corrections.cases import CaseImage, TrainingCase

PROJECTIONS = {True: "AP", False: "PA", None: None}


def read_site(folder: Path) -> list[Example]:
    model = cache(Model)
    return [
        _example(case, image, lateral=view is View.LATERAL)
        for case in read_export(folder)
        for image in case.images
        if (view := image.view or _told_view(image, model)) is not View.OTHER
    ]


def _told_view(image: CaseImage, model: Callable[[], Model]) -> View:
    """No model has looked at an imported image, so the shipped one tells its view."""
    percepts, _ = model().perceive(read_header(image.path), {})
    return percepts[0].verdict.view if percepts else View.OTHER


def _example(case: TrainingCase, image: CaseImage, *, lateral: bool) -> Example:
    """What a report does not mention is absent, but counts for as little as in `finetune`."""
    states = dict.fromkeys(TAGS, State.ABSENT) | {t: e.state for t, e in case.evidence.items()}
    present = [tag for tag, state in states.items() if state is State.PRESENT]
    return Example(
        collection="site",
        study=case.study,
        patient=case.patient,
        split=split_by_hash(case.patient),
        path=image.path,
        lateral=lateral,
        labels={tag: float(tag in present) for tag in TAGS if states[tag] is not State.UNSURE},
        trust={tag: trust_in(case, tag) for tag in TAGS},
        boxes=tuple((tag, box) for tag, box in image.boxes.items() if tag in present),
        sides={tag: side for tag in present if (side := case.evidence[tag].side)},
        findings=case.text(Section.FINDINGS),
        impression=case.text(Section.IMPRESSION),
        projection=PROJECTIONS[image.anteroposterior],
    )
