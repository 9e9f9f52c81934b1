"""One pass of the encoder over an image, and what the heads make of its tokens."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.devices import Device
from radassist.drafting.draft import Correction, Finding, Heatmap
from radassist.drafting.gate import (
    Verdict,
    header_says_anteroposterior,
    header_says_mirrored,
    judge_image,
)
from radassist.drafting.grounding import (
    Grid,
    Lungs,
    find_box,
    find_peak,
    find_zone,
    leading_side,
)
from radassist.drafting.manifest import Manifest
from radassist.drafting.runtime import TokenEncoder
from radassist.imaging.study import Study
from radassist.language.tags import TAGS, State

HEADS = ("gate.onnx", "tags.onnx", "lungs.onnx")


@dataclass(frozen=True)
class Percept:
    """What the model saw in one image, the right way up."""

    image: int
    correction: Correction
    verdict: Verdict
    mirrored: bool
    anteroposterior: bool
    tokens: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    """In the order of `TAGS`, as is `attention`."""
    attention: NDArray[np.float32]
    lungs: Lungs | None

    def heatmap(self, attention: NDArray[np.float32]) -> Heatmap:
        return Heatmap.of(self.image, self.correction.to_stored(as_grid(attention)))


def as_grid(regions: NDArray[np.float32]) -> Grid:
    side = math.isqrt(regions.shape[-1])
    return regions.reshape(*regions.shape[:-1], side, side)


class Perception:
    def __init__(self, folder: Path, manifest: Manifest, device: Device) -> None:
        self.manifest = manifest
        self.encoder = TokenEncoder(folder, device)
        self.gate, self.tagger, self.lungs = (self.encoder.load_head(folder / h) for h in HEADS)

    def look(
        self, study: Study, image: int, square: NDArray[np.uint8], correction: Correction
    ) -> Percept:
        """`square` is the image as squashed after its `correction`."""
        manifest, header = self.manifest, study.images[image]
        tokens = self.encoder(square)
        looks, distance = self.gate(tokens=tokens)
        verdict = judge_image(header, square, looks[0], distance[0], manifest.gate)
        outputs, attention = self.tagger(tokens=tokens)
        logits = dict(zip(manifest.targets, outputs[0], strict=True))
        anteroposterior = header_says_anteroposterior(study, header)
        if anteroposterior is None and manifest.anteroposterior_from is not None:
            anteroposterior = logits["anteroposterior"] >= manifest.anteroposterior_from
        probabilities = [rule.probability(logits[tag]) for tag, rule in manifest.tags.items()]
        return Percept(
            image=image,
            correction=correction,
            verdict=verdict,
            mirrored=verdict.mirrored or header_says_mirrored(header) != correction.mirrored,
            anteroposterior=bool(anteroposterior),
            tokens=tokens,
            probabilities=np.array(probabilities, dtype=np.float32),
            attention=attention[0, : len(TAGS)],
            lungs=Lungs.of(as_grid(self.lungs(tokens=tokens)[0][0])),
        )

    def find(self, percepts: list[Percept]) -> tuple[Finding, ...]:
        """Each tag from the image that raises it most, so that none denies what another shows."""
        return tuple(
            self.ground(tag, index, max(percepts, key=lambda seen: seen.probabilities[index]))
            for index, tag in enumerate(TAGS)
        )

    def ground(self, tag: str, index: int, percept: Percept) -> Finding:
        rule, probability = self.manifest.tags[tag], float(percept.probabilities[index])
        state, heatmap = rule.state(probability), percept.heatmap(percept.attention[index])
        raised = state in (State.PRESENT, State.UNSURE)
        side = zone = None
        trusted = percept.verdict.reason is None and not percept.mirrored
        if raised and trusted and percept.lungs and rule.side_from is not None:
            attention = as_grid(percept.attention[index])
            leading, share = leading_side(attention, percept.lungs)
            if share >= rule.side_from:
                side = leading
                zone = find_zone(attention, percept.lungs) if TAGS[tag].zoned else None
        return Finding(
            tag=tag,
            state=state,
            side=side,
            zone=zone,
            probability=probability,
            heatmap=heatmap,
            peak=find_peak(heatmap.grid),
            box=find_box(heatmap.grid) if raised else None,
        )
