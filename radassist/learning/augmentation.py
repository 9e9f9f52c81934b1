"""Changes to an image that leave its findings as they are."""

import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample


def uniform(count: int, reach: float) -> Tensor:
    return (torch.rand(count) * 2 - 1) * reach


def augment(grey: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """Vary framing, mirroring, tone and noise. Masks (batch, n, side, side) move with the image."""
    count = len(grey)
    angle, zoom = uniform(count, 0.12), 0.95 + uniform(count, 0.09)
    mirror = torch.where(torch.rand(count) < 0.5, -1.0, 1.0)
    across, down = zoom * (1 + uniform(count, 0.05)) * mirror, zoom * (1 + uniform(count, 0.05))
    top = [across * angle.cos(), -down * angle.sin(), uniform(count, 0.07)]
    bottom = [across * angle.sin(), down * angle.cos(), uniform(count, 0.07)]
    affine = torch.stack(top + bottom, dim=1).view(count, 2, 3).to(grey.device)

    def warp(planes: Tensor, mode: str) -> Tensor:
        grid = affine_grid(affine, list(planes.shape), align_corners=False)
        return grid_sample(planes, grid, mode=mode, align_corners=False)

    gamma = uniform(count, 0.4).exp().view(-1, 1, 1).to(grey.device)
    contrast = 1 + torch.rand(count, 1, 1, device=grey.device).square() * 0.25
    toned = (warp(grey[:, None], "bicubic")[:, 0].clamp(0, 1) ** gamma - 0.5) * contrast + 0.5
    grain = torch.randn_like(toned) * torch.rand_like(contrast).square() * 0.015
    return (toned + grain).clamp(0, 1), warp(masks, "bilinear")
