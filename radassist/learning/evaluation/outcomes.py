"""Draft each study of a data set, and keep what scoring needs."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from radassist.drafting.draft import Draft, Finding, Status
from radassist.drafting.grounding import find_peak
from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.imaging.headers import read_header
from radassist.imaging.study import Study
from radassist.language.slots import Topic
from radassist.learning.example import Example

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    example: Example
    """The study's first frontal image, which carries its labels."""
    draft: Draft
    """Forced, so that a declined study still counts in every score."""

    def finding(self, tag: str) -> Finding:
        return next(finding for finding in self.draft.findings if finding.tag == tag)

    def sentence_peak(self, tag: str) -> tuple[float, float] | None:
        """Where the drafter looked for the first sentence that states or asks about the tag."""
        for sentence in self.draft.sentences:
            if sentence.slot.topic is Topic.FINDING and tag in sentence.slot.tags:
                return find_peak(sentence.heatmap.grid) if sentence.heatmap else None
        return None


def study_of(paths: Sequence[Path]) -> Study:
    headers = [read_header(path) for path in paths]
    return replace(headers[0], images=tuple(header.images[0] for header in headers))


def draft_examples(
    model: Model,
    examples: Sequence[Example],
    file_of: Callable[[Example], Path] = lambda example: example.path,
) -> list[Outcome]:
    """The model gets every image of a study, and has to find the frontal ones itself."""
    studies = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.lateral):
        studies[example.collection, example.study].append(example)
    outcomes = []
    for images in (images for images in studies.values() if not images[0].lateral):
        draft = model.draft(study_of([file_of(example) for example in images]), force=True)
        if draft.status is Status.UNREADABLE:
            raise RadAssistError(draft.reason)
        outcomes.append(Outcome(images[0], draft))
        if len(outcomes) % 500 == 0:
            log.info("drafted %d of %d studies", len(outcomes), len(studies))
    return outcomes
