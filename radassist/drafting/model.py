"""A model folder, loaded: a study goes in and a draft comes out."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from radassist.drafting.draft import Correction, Draft, Finding, Status, View
from radassist.drafting.drafter import GRAPHS, TOKENIZER, Drafter
from radassist.drafting.gate import object_to_study
from radassist.drafting.manifest import MANIFEST, read_manifest
from radassist.drafting.perception import HEADS, Percept, Perception
from radassist.drafting.runtime import checksum
from radassist.drafting.writing import write_sentences
from radassist.errors import RadAssistError
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Study
from radassist.language.plan import plan_report
from radassist.locations import shipped

MIRROR_NOTICE = "The image may be mirrored, so no side is named. Check the side marker."


class Model:
    """`Model().draft(study)`. One model may serve several threads."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or shipped("models")
        self.manifest = read_manifest(self.folder)
        self.perception = Perception(self.folder, self.manifest)
        self._drafter_folder = self.folder / "drafters" / self.manifest.drafter
        self.drafter = Drafter(self._drafter_folder, self.perception.encoder)
        self.version = f"{self.manifest.name}-{self._fingerprint()}"

    @cached_property
    def unchecked(self) -> tuple[str, ...]:
        return tuple(tag for tag, rule in self.manifest.tags.items() if not rule.checked)

    def draft(
        self,
        study: Study,
        *,
        force: bool = False,
        corrections: Mapping[int, Correction] | None = None,
    ) -> Draft:
        """Never raises for a bad image: the draft names it in `problems`."""
        corrections = dict(corrections or {})
        percepts, problems = self.perceive(study, corrections)
        views = {percept.image: percept.verdict.view for percept in percepts}
        draft = Draft(
            status=Status.DECLINED,
            model=self.version,
            views=tuple(views.get(image, View.OTHER) for image in range(len(study.images))),
            problems=tuple(problems),
            corrections=corrections,
        )
        frontal = [percept for percept in percepts if percept.verdict.reason is None]
        if problems and not frontal and not (force and percepts):
            return replace(draft, status=Status.UNREADABLE, reason=" ".join(problems))
        reason = object_to_study(study) if frontal else telling_reason(percepts)
        if reason and not force:
            return replace(draft, reason=reason)

        used = frontal or percepts
        findings = self.perception.find(used)
        anteroposterior = any(percept.anteroposterior for percept in used)
        slots = plan_report(findings, anteroposterior=anteroposterior)
        return replace(
            draft,
            status=Status.DRAFTED,
            reason=reason,
            forced=reason is not None,
            notices=(MIRROR_NOTICE,) if any(percept.mirrored for percept in used) else (),
            anteroposterior=anteroposterior,
            findings=findings,
            sentences=write_sentences(self.drafter, used, findings, slots),
        )

    def revise(self, study: Study, draft: Draft, findings: Sequence[Finding]) -> Draft:
        """Plan again for changed findings. Only sentences whose slot changed are rewritten."""
        images = sorted({finding.heatmap.image for finding in findings})
        percepts = [self._look(study, image, draft.corrections) for image in images]
        before = plan_report(draft.findings, anteroposterior=draft.anteroposterior)
        left_out = set(before) - {sentence.slot for sentence in draft.sentences}
        planned = plan_report(findings, anteroposterior=draft.anteroposterior)
        slots = [slot for slot in planned if slot not in left_out]
        sentences = write_sentences(self.drafter, percepts, findings, slots, draft.sentences)
        return replace(draft, findings=tuple(findings), sentences=sentences)

    def perceive(
        self, study: Study, corrections: Mapping[int, Correction]
    ) -> tuple[list[Percept], list[str]]:
        """What the model sees in each readable image, and why the others cannot be read."""
        percepts, problems = [], []
        for image in range(len(study.images)):
            try:
                percepts.append(self._look(study, image, corrections))
            except RadAssistError as error:
                problems.append(str(error))
        return percepts, problems

    def _look(self, study: Study, image: int, corrections: Mapping[int, Correction]) -> Percept:
        display = load_radiograph(study.images[image]).display()
        return self.perception.look(study, image, display, corrections.get(image, Correction()))

    def _fingerprint(self) -> str:
        """Changes with every weight and threshold. The heads hold the encoder's checksum."""
        files = [self.folder / name for name in (MANIFEST, *HEADS)]
        files += [self._drafter_folder / name for name in (*GRAPHS, TOKENIZER)]
        return hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()[:10]


def telling_reason(percepts: Sequence[Percept]) -> str | None:
    """Beside a lateral, the other image is the one that should have been drafted."""
    return min(percepts, key=lambda percept: percept.verdict.view is View.LATERAL).verdict.reason
