"""A model folder, loaded: a study goes in and a draft comes out."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.completion import Candidate, complete, gather_candidates
from radassist.drafting.devices import Device, Placement
from radassist.drafting.draft import Correction, Draft, Finding, Status, View
from radassist.drafting.drafter import DRAFTERS, Drafter, drafter_names
from radassist.drafting.gate import MIRROR_NOTICE, object_to_study, plainly_lateral
from radassist.drafting.manifest import MANIFEST, read_manifest
from radassist.drafting.perception import HEADS, Percept, Perception
from radassist.drafting.phrasebook.book import PHRASEBOOK, Phrasebook
from radassist.drafting.preprocessing import squash
from radassist.drafting.runtime import checksum
from radassist.drafting.writing import write_sentences
from radassist.errors import RadAssistError
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.study import Study
from radassist.language.plan import plan_report
from radassist.language.slots import Assessment, Slot, Style
from radassist.language.tags import TAGS
from radassist.locations import shipped


class Model:
    """`Model().draft(study)`. One model may serve several threads."""

    def __init__(
        self,
        folder: Path | None = None,
        *,
        drafter: str | None = None,
        device: Device = Device.AUTO,
    ) -> None:
        self.folder = folder or shipped("models")
        self.manifest = read_manifest(self.folder)
        self.perception = Perception(self.folder, self.manifest, Device(device))
        self.drafter = self.load_drafter(drafter or self.manifest.drafter)
        self.phrasebook = Phrasebook.read(self.folder)
        self.version = f"{self.manifest.name}-{self._fingerprint()}"
        self._recall = lru_cache(maxsize=4)(self._look)
        self._completing: tuple[tuple[Study, Draft] | None, list[Candidate]] = None, []

    @property
    def placement(self) -> Placement:
        return self.perception.encoder.placement

    @cached_property
    def unchecked(self) -> tuple[str, ...]:
        return tuple(tag for tag, rule in self.manifest.tags.items() if not rule.checked)

    def load_drafter(self, name: str) -> Drafter:
        if name not in (names := drafter_names(self.folder)):
            raise RadAssistError(f"The model has no drafter {name}. It has: {', '.join(names)}.")
        return Drafter(self.folder / DRAFTERS / name, self.perception.encoder)

    def draft(
        self,
        study: Study,
        *,
        force: bool = False,
        corrections: Mapping[int, Correction] | None = None,
        style: Style = Style.PROSE,
    ) -> Draft:
        """Never raises for a bad image: the draft names it in `problems`."""
        corrections = dict(corrections or {})
        percepts, problems = self.perceive(study, corrections)
        views = {percept.image: percept.verdict.view for percept in percepts}
        views |= dict.fromkeys(problems, View.OTHER)
        draft = Draft(
            status=Status.DECLINED,
            model=self.version,
            views=tuple(views.get(image, View.LATERAL) for image in range(len(study.images))),
            problems=tuple(problems.values()),
            corrections=corrections,
            style=style,
        )
        frontal = [percept for percept in percepts if percept.verdict.reason is None]
        if problems and not frontal and not (force and percepts):
            return replace(draft, status=Status.UNREADABLE, reason=" ".join(draft.problems))
        reason = object_to_study(study) if frontal else telling_reason(percepts)
        if reason and not force:
            return replace(draft, reason=reason)

        used = frontal or percepts
        findings = self.perception.find(used)
        draft = replace(
            draft,
            status=Status.DRAFTED,
            reason=reason,
            forced=reason is not None,
            notices=(MIRROR_NOTICE,) if any(percept.mirrored for percept in used) else (),
            anteroposterior=any(percept.anteroposterior for percept in used),
            findings=findings,
        )
        return replace(
            draft, sentences=write_sentences(self.drafter, used, findings, self._plan(draft))
        )

    def revise(
        self, study: Study, draft: Draft, findings: Sequence[Finding], *, style: Style | None = None
    ) -> Draft:
        """Plan again for changed findings. Only sentences whose slot changed are rewritten."""
        held = {finding.tag: finding for finding in draft.findings}
        findings = [
            replace(
                f, by_reader=f.by_reader or held[f.tag].by_reader or f.state != held[f.tag].state
            )
            for f in findings
        ]
        revised = replace(draft, findings=tuple(findings), style=style or draft.style)
        left_out = set(self._plan(draft)) - {sentence.slot for sentence in draft.sentences}
        slots = [slot for slot in self._plan(revised) if not (slot.optional and slot in left_out)]
        percepts = self._percepts(study, revised)
        sentences = write_sentences(self.drafter, percepts, findings, slots, draft.sentences)
        return replace(revised, sentences=sentences)

    def complete(self, study: Study, draft: Draft, typed: str) -> str | None:
        """The rest of the sentence that starts with `typed`, when the model is confident of it."""
        if not draft.findings:
            return None
        subject, candidates = self._completing
        if subject != (study, draft):
            candidates = gather_candidates(self.drafter, self._percepts(study, draft)[0], draft)
            self._completing = (study, draft), candidates
        return complete(candidates, typed)

    def links(self, study: Study, draft: Draft) -> dict[tuple[str, str], float]:
        """The edges of the drafter's graph: the share of each tag's attention to each other one.

        Empty unless the drafter is one that encodes a graph.
        """
        percepts = self._percepts(study, draft)
        edges = self.drafter.look(percepts[0]).get("edges") if percepts else None
        pairs = product(TAGS, TAGS)
        return {} if edges is None else dict(zip(pairs, edges.ravel().tolist(), strict=True))

    def plan(
        self,
        findings: Sequence[Assessment],
        *,
        anteroposterior: bool = False,
        style: Style = Style.PROSE,
    ) -> list[Slot]:
        """The sentence plan, cut to the site's own sentences where the model has learned some."""
        slots = plan_report(findings, anteroposterior=anteroposterior, style=style)
        return self.phrasebook.arrange(slots, findings, style)

    def perceive(
        self, study: Study, corrections: Mapping[int, Correction]
    ) -> tuple[list[Percept], dict[int, str]]:
        """What the model sees in the images, and why some cannot be read.

        A plain lateral is in neither, as long as the study has a frontal.
        """
        percepts, problems, put_off = [], {}, []
        for image in range(len(study.images)):
            correction = corrections.get(image, Correction())
            try:
                square = self._square(study, image, correction)
            except RadAssistError as error:
                problems[image] = str(error)
                continue
            look = partial(self.perception.look, study, image, square, correction)
            if plainly_lateral(study.images[image], square, self.manifest.gate):
                put_off.append(look)
            else:
                percepts.append(look())
        if all(percept.verdict.reason for percept in percepts):
            percepts += [look() for look in put_off]
        return sorted(percepts, key=lambda percept: percept.image), problems

    def _plan(self, draft: Draft) -> list[Slot]:
        return self.plan(draft.findings, anteroposterior=draft.anteroposterior, style=draft.style)

    def _square(self, study: Study, image: int, correction: Correction) -> NDArray[np.uint8]:
        display = load_radiograph(study.images[image]).display()
        return squash(correction.apply(display), self.manifest.preprocessing.size)

    def _look(self, study: Study, image: int, correction: Correction) -> Percept:
        square = self._square(study, image, correction)
        return self.perception.look(study, image, square, correction)

    def _percepts(self, study: Study, draft: Draft) -> list[Percept]:
        """Of the images that the draft's findings came from."""
        images = sorted({finding.heatmap.image for finding in draft.findings})
        return [self._recall(study, n, draft.corrections.get(n, Correction())) for n in images]

    def _fingerprint(self) -> str:
        """Changes with every weight and threshold. The heads hold the encoder's checksum."""
        files = [self.folder / name for name in (MANIFEST, *HEADS)]
        files += [*sorted(self.drafter.folder.glob("[!.]*.*")), *self.folder.glob(PHRASEBOOK)]
        return hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()[:10]


def telling_reason(percepts: Sequence[Percept]) -> str | None:
    """Beside a lateral, the other image is the one that should have been drafted."""
    return min(percepts, key=lambda percept: percept.verdict.view is View.LATERAL).verdict.reason
