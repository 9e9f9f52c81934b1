"""The tag head: each target pools the regions with its own attention map, which is its heatmap."""

import math

import torch
from torch import Tensor, nn

POSITION_GRID = 9


class Tagger(nn.Module):
    def __init__(self, token_width: int, targets: int, width: int = 192, dropout: float = 0.1):
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(token_width, width)
        self.position = nn.Parameter(torch.zeros(1, width, POSITION_GRID, POSITION_GRID))
        self.neighbours = nn.Conv2d(width, width, 3, padding=1, groups=width)
        self.evidence = nn.Linear(width, targets)
        self.salience = nn.Linear(width, targets)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (batch, targets) and attention (batch, targets, regions)."""
        side = math.isqrt(tokens.shape[1])
        grid = self.project(self.dropout(tokens)).transpose(1, 2).unflatten(2, (side, side))
        position = nn.functional.interpolate(self.position, (side, side), mode="bilinear")
        grid = nn.functional.gelu(grid + position)
        regions = (grid + self.neighbours(grid)).flatten(2).transpose(1, 2)
        evidence = self.evidence(regions).float()
        # Evidence draws attention, so a tag without boxes still looks where it sees the finding.
        attention = (self.salience(regions).float() + evidence).softmax(dim=1)
        return (attention * evidence).sum(dim=1), attention.transpose(1, 2)
