"""Draft many studies without storing anything: the API behind `radassist draft`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radassist.drafting.devices import Device, Placement
from radassist.drafting.draft import Draft, Finding, Sentence, Status, View
from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.imaging.listing import Problem, find_studies
from radassist.imaging.study import ImageHeader, Patient, Study
from radassist.language.slots import Style
from radassist.records.models import active_model_folder

UNSIGNED = "Unsigned draft, not for clinical use"
DECIMALS = 4


@dataclass(frozen=True)
class Result:
    study: Study
    draft: Draft
    placement: Placement

    @property
    def name(self) -> str:
        """The Study Instance UID or, without one, the file's name."""
        return self.study.uid or Path(self.study.images[0].path).name

    @property
    def images(self) -> list[tuple[ImageHeader, View]]:
        return list(zip(self.study.images, self.draft.views, strict=True))

    @property
    def warnings(self) -> list[str]:
        """What limits the draft, beyond its `reason`."""
        multi_frame = [f"{i.path}: {i.notice}" for i in self.study.images if i.notice]
        problems = [problem for problem in self.draft.problems if problem != self.draft.reason]
        return [*problems, *self.draft.notices, *multi_frame]

    def as_json(self) -> dict[str, Any]:
        return {
            "study": self.name,
            "status": self.draft.status.value,
            "reason": self.draft.reason,
            "images": [{"path": image.path, "view": view.value} for image, view in self.images],
            "findings": [finding_as_json(finding) for finding in self.draft.findings],
            "sentences": [sentence_as_json(sentence) for sentence in self.draft.sentences],
            "forced": self.draft.forced,
            "warnings": self.warnings,
            "model": self.draft.model,
            "device": self.placement.name,
            "notice": UNSIGNED,
        }


def draft_paths(
    paths: Iterable[str | Path],
    *,
    model: Path | None = None,
    drafter: str | None = None,
    force: bool = False,
    style: Style = Style.PROSE,
    device: Device = Device.AUTO,
) -> Iterator[Result]:
    """One result for each study, then one for each file whose header cannot be read.

    On the CPU, only one study's pixels are held at a time; on a GPU, one batch's. `force` drafts
    declined studies too. Without `model`, the site's active model drafts, and without `drafter`,
    that model's default one.
    """
    given = [Path(path) for path in paths]
    loaded = Model(model or active_model_folder(), drafter=drafter, device=device)
    listing = find_studies(given)
    if not listing.studies and not listing.problems:
        raise RadAssistError(f"no images found in {', '.join(map(str, given))}")

    def draft(study: Study) -> Result:
        return Result(study, loaded.draft(study, force=force, style=style), loaded.placement)

    yield from in_order(draft, listing.studies, loaded.perception.encoder.capacity)
    for problem in listing.problems:
        yield unreadable(problem, loaded)


def in_order(
    draft: Callable[[Study], Result], studies: Iterable[Study], at_once: int
) -> Iterator[Result]:
    """Unlike `Executor.map`, this never runs far ahead of whoever reads the results."""
    begun: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(at_once, "draft") as workers:
        for study in studies:
            begun.append(workers.submit(draft, study))
            if len(begun) == at_once:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def unreadable(problem: Problem, model: Model) -> Result:
    study = Study(uid="", accession="", patient=Patient(), images=(ImageHeader(str(problem.path)),))
    draft = Draft(
        status=Status.UNREADABLE,
        model=model.version,
        views=(View.OTHER,),
        reason=str(problem),
        problems=(str(problem),),
    )
    return Result(study, draft, model.placement)


def finding_as_json(finding: Finding) -> dict[str, Any]:
    return {
        "tag": finding.tag,
        "probability": round(float(finding.probability), DECIMALS),
        "state": finding.state.value,
        "side": finding.side.value if finding.side else None,
        "image": finding.heatmap.image,
        "peak": rounded(finding.peak),
        "box": rounded(finding.box) if finding.box else None,
    }


def sentence_as_json(sentence: Sentence) -> dict[str, Any]:
    return {
        "section": sentence.slot.section.value,
        "text": sentence.text,
        "abnormal": sentence.abnormal,
        "confirm": sentence.confirm,
        "tags": list(sentence.slot.tags),
    }


def rounded(fractions: Iterable[float]) -> list[float]:
    return [round(float(fraction), DECIMALS) for fraction in fractions]
