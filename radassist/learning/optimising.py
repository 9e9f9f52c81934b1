"""What every training loop shares."""

import math
from collections.abc import Callable, Iterable

import torch

from radassist.learning.parallel import DEVICE as DEVICE
from radassist.learning.parallel import by_leader, share_of, start_alike, sum_gradients


def mixed_precision() -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is far slower than float32."""
    if DEVICE.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


def descend(
    optimiser: torch.optim.Optimizer,
    loss_of: Callable[[list[int]], torch.Tensor],
    rows: list[int],
    progress: float,
) -> torch.Tensor:
    """One step on a batch, at `progress` (0 to 1) along a warm-up and a cosine decay.

    Returns the mean loss of this process's share of the rows.
    """
    factor = min(1.0, (progress + 1e-3) / 0.04) * (1 + math.cos(math.pi * progress)) / 2
    for group in optimiser.param_groups:
        group["lr"] = group.setdefault("peak_lr", group["lr"]) * factor
    optimiser.zero_grad()
    # A batch may be too small to go round, yet every process has to take the step.
    own = share_of(rows)
    loss = loss_of(own or rows[:1])
    torch.autograd.backward(loss * (len(own) / len(rows)))
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    sum_gradients(parameters)
    torch.nn.utils.clip_grad_norm_(parameters, 1.0)
    optimiser.step()
    return loss.detach()


def fit(
    parameters: Iterable[torch.Tensor],
    loss_of: Callable[[list[int]], torch.Tensor],
    count: int,
    *,
    epochs: int,
    learning_rate: float,
    batch: int = 32,
) -> None:
    """Minimise `loss_of(rows)` over shuffled batches of `count` rows."""
    parameters = list(parameters)
    start_alike(parameters)
    optimiser = torch.optim.AdamW(parameters, learning_rate, weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        batches = by_leader(lambda: [rows.tolist() for rows in torch.randperm(count).split(batch)])
        for step, rows in enumerate(batches):
            descend(optimiser, loss_of, rows, (epoch + step / len(batches)) / epochs)
