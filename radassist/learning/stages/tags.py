"""Train the tag head on cached tokens."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from radassist.learning.example import Example
from radassist.learning.networks.tagger import Tagger
from radassist.learning.optimising import DEVICE, fit, mixed_precision
from radassist.learning.recipe import HeadsRecipe
from radassist.learning.stages.tokens import Tokens, take
from radassist.learning.targets import (
    box_loss,
    box_masks,
    label_loss,
    label_matrix,
    prevalence_logits,
    side_loss,
)

SIDE_WEIGHT = 0.5


def train_tagger(
    tagger: Tagger,
    recipe: HeadsRecipe,
    examples: Sequence[Example],
    tokens: Tokens,
    offsets: Tensor | None = None,
) -> None:
    """`offsets` (sources, targets) start the sources' biases, for a head already trained."""
    labels = label_matrix(examples).to(DEVICE)
    source_of = torch.tensor([example.source for example in examples], device=DEVICE)
    bias = nn.Parameter(
        prevalence_logits(labels, source_of) if offsets is None else offsets.to(DEVICE)
    )
    side = math.isqrt(tokens.shape[1])

    def loss_of(rows: list[int]) -> Tensor:
        batch = [examples[row] for row in rows]
        with mixed_precision():
            logits, attention = tagger(take(tokens, rows))
        return (
            label_loss(logits + bias[source_of[rows]], batch)
            + box_loss(attention, box_masks(batch, side).to(DEVICE))
            + SIDE_WEIGHT * side_loss(attention, batch)
        )

    parameters = [*tagger.to(DEVICE).train().parameters(), bias]
    fit(
        parameters, loss_of, len(examples), epochs=recipe.epochs, learning_rate=recipe.learning_rate
    )
