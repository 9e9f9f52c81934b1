"""What each drafter writes for the studies that have a report."""

import csv
import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from radassist.drafting.draft import Sentence
from radassist.drafting.drafter import drafter_names
from radassist.drafting.model import Model
from radassist.drafting.writing import write_sentences
from radassist.errors import RadAssistError
from radassist.language.slots import Section
from radassist.learning.collections.tables import read_table
from radassist.learning.drafters.scripts import free_script, planned_script
from radassist.learning.evaluation.free_running import is_flat, surprise, write_freely
from radassist.learning.evaluation.outcomes import study_of
from radassist.learning.example import Example
from radassist.learning.text_metrics import words_of

log = logging.getLogger(__name__)

CONSTANT_REPORT = (
    "The heart size and mediastinal contours are within normal limits. The lungs are clear. "
    "There is no focal consolidation, pleural effusion, or pneumothorax. "
    "There are no acute bony abnormalities."
)


@dataclass
class Writing:
    texts: list[str] = field(default_factory=list)
    """The Findings section of each study."""
    drafts: list[Sequence[Sentence]] = field(default_factory=list)
    """Both sections, where there was a plan."""
    surprise: float = 0
    words: int = 0
    """Of the references that `surprise` is about."""

    @property
    def perplexity(self) -> float | None:
        """For a word, so that it does not depend on the tokenizer."""
        return math.exp(self.surprise / self.words) if self.words else None


def reported_studies(examples: Iterable[Example]) -> list[list[Example]]:
    """The frontal images of each study that has a Findings section."""
    studies = defaultdict(list)
    for example in examples:
        if words_of(example.findings) and not example.lateral:
            studies[example.collection, example.study].append(example)
    if not studies:
        raise RadAssistError("The split has no frontal image with a report.")
    return list(studies.values())


def write_all(model: Model, studies: Sequence[Sequence[Example]]) -> dict[str, Writing]:
    drafters = {name: model.load_drafter(name) for name in drafter_names(model.folder)}
    writings: dict[str, Writing] = defaultdict(Writing)
    for number, images in enumerate(studies, start=1):
        percepts, problems = model.perceive(study_of([example.path for example in images]), {})
        if problems:
            raise RadAssistError(" ".join(problems.values()))
        findings = model.perception.find(percepts)
        slots = model.plan(findings, anteroposterior=any(p.anteroposterior for p in percepts))
        reference = planned_script(replace(images[0], impression=""))
        for name, drafter in drafters.items():
            planned, free = writings[f"{name}, planned"], writings[f"{name}, free"]
            context = drafter.look(percepts[0])
            draft = write_sentences(drafter, percepts, findings, slots)
            planned.drafts.append(draft)
            planned.texts.append(
                " ".join(s.text for s in draft if s.slot.section is Section.FINDINGS)
            )
            free.texts.append(write_freely(drafter, context))
            scripts = reference, free_script(images[0], flat=is_flat(drafter))
            for writing, script in zip((planned, free), scripts, strict=True):
                if script:
                    writing.surprise += surprise(drafter, context, script)
                    writing.words += sum(len(words_of(line.text)) for line in script)
        if number % 100 == 0:
            log.info("wrote for %d of %d studies", number, len(studies))
    return {**writings, "constant report": Writing([CONSTANT_REPORT] * len(studies))}


def read_published(path: Path, studies: Sequence[Sequence[Example]]) -> Writing:
    try:
        reports = {row["uid"]: row["report"] for row in read_table(path, "uid", "report")}
    except (OSError, ValueError, csv.Error) as error:
        raise RadAssistError(f"Cannot read {path}: {error}") from error
    if missing := [images[0].study for images in studies if images[0].study not in reports]:
        raise RadAssistError(f"{path} lacks {len(missing)} of the studies, such as {missing[0]}.")
    return Writing([reports[images[0].study] for images in studies])
