"""Training as several processes under `torchrun`. With one process, all of this does nothing.

Every process runs the same code and holds the same weights. Each takes its share of a batch, and
only the first writes files, so they must all see one file system.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TypeVar, cast

import torch
from torch import Tensor, distributed

from radassist.errors import RadAssistError

Value = TypeVar("Value")

DEVICE = (
    torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    if torch.cuda.is_available()
    else torch.device("cpu")
)
PATIENCE = timedelta(days=1)
"""The others wait while the first encodes a whole collection."""

_alone = ContextVar("alone", default=False)


@contextmanager
def process_group() -> Iterator[None]:
    if DEVICE.type == "cuda":
        torch.cuda.set_device(DEVICE)
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield
        return
    distributed.init_process_group(timeout=PATIENCE)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def _together() -> bool:
    return distributed.is_available() and distributed.is_initialized() and not _alone.get()


def leads() -> bool:
    return not _together() or distributed.get_rank() == 0


def by_leader(work: Callable[[], Value]) -> Value:
    """The first process does the work alone. The others wait, and get its result or refusal."""
    if not _together():
        return work()
    result: list[Value | RadAssistError | None] = [None]
    if leads():
        before = _alone.set(True)
        try:
            result[0] = work()
        except RadAssistError as error:
            result[0] = error
        finally:
            _alone.reset(before)
    distributed.broadcast_object_list(result, src=0)
    if isinstance(result[0], RadAssistError):
        raise result[0]
    return cast(Value, result[0])


def share_of(rows: Sequence[Value]) -> list[Value]:
    if not _together():
        return list(rows)
    return list(rows[distributed.get_rank() :: distributed.get_world_size()])


def wait_for_all() -> None:
    if _together():
        distributed.barrier()


def start_alike(parameters: Sequence[Tensor]) -> None:
    """The same weights everywhere, but other dropout and augmentation."""
    if _together():
        for parameter in parameters:
            distributed.broadcast(parameter.detach(), src=0)
        if not leads():
            torch.manual_seed(torch.initial_seed() + distributed.get_rank() * 2**20)


def sum_gradients(parameters: Sequence[Tensor]) -> None:
    if _together():
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        flat = torch.cat([gradient.flatten() for gradient in gradients])
        distributed.all_reduce(flat)
        sums = flat.split([parameter.numel() for parameter in parameters])
        for parameter, summed in zip(parameters, sums, strict=True):
            parameter.grad = summed.view_as(parameter).clone()
