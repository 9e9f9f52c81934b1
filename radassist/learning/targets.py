"""Labels and boxes as tensors, and the loss that holds the tag head to them."""

import math
from collections.abc import Collection, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from radassist.language.tags import TAGS, Side
from radassist.learning.collections.codes import TARGETS
from radassist.learning.example import Example

AUXILIARY_WEIGHTS = {"age": 4.0, "female": 0.3, "anteroposterior": 0.3}
WEIGHTS = [1.0 if name in TAGS else AUXILIARY_WEIGHTS.get(name, 0.5) for name in TARGETS]


def label_matrix(examples: Sequence[Example], targets: Collection[str] = TARGETS) -> Tensor:
    """(examples, targets), NaN where unknown."""
    return torch.tensor([[e.labels.get(name, torch.nan) for name in targets] for e in examples])


def box_masks(examples: Sequence[Example], side: int) -> Tensor:
    """(examples, tags, side, side): how much of each region, or of a small box, is covered."""
    masks = torch.zeros(len(examples), len(TAGS), side, side)
    edges = torch.arange(side + 1) / side

    def overlap(start: float, length: float) -> Tensor:
        shares = edges.clamp(start, start + length).diff()
        return shares / shares.max()

    for row, example in enumerate(examples):
        for tag, (x, y, width, height) in example.boxes:
            mask = masks[row, TARGETS.index(tag)]
            mask.copy_(mask.maximum(overlap(y, height).outer(overlap(x, width))))
    return masks


def label_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """Cross-entropy per image, skipping the labels that its collection lacks."""
    labels = label_matrix(examples).to(logits.device)
    trust = logits.new_tensor([[e.trust.get(name, 1) for name in TARGETS] for e in examples])
    weights = logits.new_tensor(WEIGHTS) * trust * ~labels.isnan()
    losses = binary_cross_entropy_with_logits(logits, labels.nan_to_num(), reduction="none")
    return (losses * weights).sum() / len(logits)


def box_loss(attention: Tensor, masks: Tensor) -> Tensor:
    """Per image, minus the log of the attention that falls inside each box."""
    masks = masks.flatten(2)
    inside = (attention[:, : len(TAGS)] * masks).sum(dim=-1)
    return -(inside + 1e-4).log()[masks.amax(dim=-1) > 0.3].sum() / len(attention)


def side_loss(attention: Tensor, examples: Sequence[Example]) -> Tensor:
    """Per image, how far the attention is from the half, or halves, that the report names."""
    halves = {
        Side.RIGHT: (1.0, 0.0),
        Side.LEFT: (0.0, 1.0),
        Side.BILATERAL: (0.5, 0.5),
        None: (0, 0),
    }
    wanted = attention.new_tensor([[halves[e.sides.get(tag)] for tag in TAGS] for e in examples])
    side = math.isqrt(attention.shape[-1])
    columns = attention[:, : len(TAGS)].unflatten(-1, (side, side)).sum(dim=-2)
    first = columns @ (side / 2 - torch.arange(side, device=attention.device)).clamp(0, 1)
    shares = torch.stack([first, 1 - first], dim=-1)
    return -(wanted * (shares + 1e-4).log()).sum() / len(attention)


def prevalence_logits(labels: Tensor, source_of: Tensor) -> Tensor:
    """(sources, targets). With a bias for each source, prevalence is not read off pixels."""
    sources = range(int(source_of.max()) + 1)
    shares = torch.stack([labels[source_of == source].nanmean(dim=0) for source in sources])
    return shares.nan_to_num(0.5).logit(eps=0.01)
