"""The gate head: what kind of image this is, and how far it is from the chests in training."""

import math

import torch
from torch import Tensor, nn

from radassist.drafting.gate import Look

CELLS = 6
COMPONENTS = 96


class Gate(nn.Module):
    centre: Tensor
    axes: Tensor
    variances: Tensor

    def __init__(self, token_width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.2), nn.Linear(token_width, 32), nn.GELU())
        self.classify = nn.Sequential(nn.Dropout(0.2), nn.Linear(32 * CELLS**2, len(Look)))
        self.register_buffer("centre", torch.zeros(token_width))
        self.register_buffer("axes", torch.zeros(token_width, COMPONENTS))
        self.register_buffer("variances", torch.ones(COMPONENTS + 1))

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (batch, looks) and distance (batch)."""
        side = math.isqrt(tokens.shape[1])
        grid = self.project(tokens).transpose(1, 2).unflatten(2, (side, side))
        cells = nn.functional.interpolate(grid, (3 * CELLS, 3 * CELLS), mode="bilinear")
        logits = self.classify(nn.functional.avg_pool2d(cells, 3).flatten(1))
        return logits, self.distance(tokens.mean(dim=1))

    def distance(self, embeddings: Tensor) -> Tensor:
        """Mahalanobis, under probabilistic PCA, scaled so that a training chest is near 1."""
        offset = embeddings - self.centre
        along = (offset @ self.axes).square()
        off_axes = offset.square().sum(dim=1, keepdim=True) - along.sum(dim=1, keepdim=True)
        squared = (torch.cat([along, off_axes], dim=1) / self.variances).sum(dim=1)
        return (squared / offset.shape[1]).sqrt()

    def learn_chests(self, embeddings: Tensor) -> None:
        variances, axes = torch.linalg.eigh(embeddings.T.cov())
        variances = variances.clamp(min=1e-6)
        self.centre.copy_(embeddings.mean(dim=0))
        self.axes.copy_(axes[:, -COMPONENTS:])
        self.variances.copy_(
            torch.cat([variances[-COMPONENTS:], variances[:-COMPONENTS].mean()[None]])
        )
