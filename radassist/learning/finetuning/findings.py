"""Tune the tag head on a site's evidence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import brentq
from scipy.special import expit

from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.learning.collections.codes import TARGETS
from radassist.learning.export import import_weights, replace_weights
from radassist.learning.finetuning.evidence import Floats, labels_of, trust_in
from radassist.learning.finetuning.examples import example_of
from radassist.learning.finetuning.sight import Sighting, tokens_of
from radassist.learning.networks.tagger import Tagger
from radassist.learning.parallel import by_leader
from radassist.learning.recipe import HeadsRecipe
from radassist.learning.stages.tags import train_tagger

TAG_HEAD = "tags.onnx"
RECIPE = HeadsRecipe(epochs=4, learning_rate=5e-4, dropout=0.1)
HALF_TRUST = 100
"""With this many reports, the site's labels count half of what they will with very many."""


def tune_findings(base: Model, sightings: Sequence[Sighting], logits: Floats, folder: Path) -> None:
    """Write the tag head. `logits` are the base's, for these images."""
    if base.manifest.targets != TARGETS:
        raise RadAssistError(f"This release cannot tune the model in {base.folder}.")
    targets, offsets = soft_targets(sightings, logits)
    examples = [
        example_of(sighting, dict(zip(TARGETS, row, strict=True)))
        for sighting, row in zip(sightings, targets.tolist(), strict=True)
    ]
    tokens = tokens_of(sightings)
    tagger = Tagger(tokens.shape[-1], len(TARGETS), dropout=RECIPE.dropout)
    import_weights(tagger, base.folder / TAG_HEAD)
    train_tagger(tagger, RECIPE, examples, tokens, torch.tensor(offsets[None], dtype=torch.float32))
    by_leader(lambda: replace_weights(tagger, base.folder / TAG_HEAD, folder / TAG_HEAD))


def soft_targets(sightings: Sequence[Sighting], logits: Floats) -> tuple[Floats, Floats]:
    """Each label blended with the base's own belief, and the offsets at which it believes so.

    Where the reports say little or nothing, as of the projection, the head is held to what it
    knew. So it does not forget, with none of its first data at hand.
    """
    cases = [sighting.case for sighting in sightings]
    labels, offsets = labels_of(cases), np.zeros(logits.shape[1])
    offsets[: len(TAGS)] = [prevalence_offset(logits[:, n], labels[:, n]) for n in range(len(TAGS))]
    trust = np.array([[trust_in(case, tag) for tag in TAGS] for case in cases])
    trust *= len(cases) / (len(cases) + HALF_TRUST)
    targets = expit(logits + offsets)
    targets[:, : len(TAGS)] += trust * (labels - targets[:, : len(TAGS)])
    return targets, offsets


def prevalence_offset(logits: Floats, labels: Floats) -> float:
    """What to add to the logits for them to predict as many findings as the site reports."""
    prevalence = (labels.sum() + 0.5) / (len(labels) + 1)
    return float(brentq(lambda offset: expit(logits + offset).mean() - prevalence, -100, 100))
