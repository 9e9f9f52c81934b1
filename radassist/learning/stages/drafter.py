"""Teach a drafter word by word: under the plan, and running free as in its paper."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from torch import Tensor

from radassist.drafting.drafter import slot_features
from radassist.drafting.manifest import TagRule
from radassist.language.tags import TAGS
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.drafters.reported import Reported
from radassist.learning.drafters.scripts import (
    free_script,
    mined_templates,
    train_tokenizer,
    written_templates,
)
from radassist.learning.networks.drafters import build_drafter
from radassist.learning.networks.drafters.parts import Context, Layout
from radassist.learning.optimising import DEVICE, fit
from radassist.learning.parallel import by_leader
from radassist.learning.recipe import DrafterRecipe

log = logging.getLogger(__name__)


def train_drafter(
    recipe: DrafterRecipe,
    reported: Reported,
    rules: Mapping[str, TagRule],
    folder: Path,
    stamp: Mapping[str, str],
) -> None:
    pupil = new_pupil(recipe, reported)

    def loss_of(rows: list[int]) -> Tensor:
        seen = reported.seen(rows, rules)
        looked = pupil.network.look(*seen)
        loss = taught_loss(pupil, Context(looked[0], *seen[1:]), reported, rows)
        return loss + pupil.network.look_loss(looked, [reported.examples[row] for row in rows])

    parameters, count = pupil.network.train().parameters(), len(reported.examples)
    fit(
        parameters,
        loss_of,
        count,
        epochs=recipe.epochs,
        learning_rate=recipe.learning_rate,
        batch=16,
    )
    by_leader(lambda: pupil.export(folder, reported.seen([0], rules), stamp))


def new_pupil(recipe: DrafterRecipe, reported: Reported) -> Pupil:
    scripts = [*reported.planned, *(free_script(e, flat=False) for e in reported.examples)]
    lines = [line for script in scripts for line in script]
    log.info("the drafter learns from %d sentences", len(lines))
    found = {feature for line in lines for feature in slot_features(line.slot)}
    features = [*TAGS, *sorted(found - set(TAGS))]
    tokenizer = train_tokenizer([line.text for line in lines], recipe.vocabulary)
    templates = written_templates(reported.planned)
    if recipe.templates == "mined":
        templates += mined_templates(reported.examples)
    _, regions, token_width = reported.tokens.shape
    network = build_drafter(
        Layout(
            recipe, regions, token_width, len(features), tokenizer.get_vocab_size(), len(templates)
        )
    )
    network.prepare(reported.examples, [tokenizer.encode(text).ids for text in templates])
    return Pupil(network.to(DEVICE), tokenizer, features)


def taught_loss(pupil: Pupil, context: Context, reported: Reported, rows: Sequence[int]) -> Tensor:
    """For each token of the reports, both as planned and as written."""
    scripts = [
        (image, script)
        for image, row in enumerate(rows)
        for script in (
            reported.planned[row],
            free_script(reported.examples[row], flat=pupil.network.flat),
        )
        if script
    ]
    surprise, tokens = pupil.surprise(context, scripts)
    return surprise.sum() / tokens
