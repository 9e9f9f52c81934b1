"""A stage's result is kept under a hash of its inputs, so a run redoes only what changed."""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path

import msgspec
import torch

from radassist.learning.parallel import by_leader

log = logging.getLogger(__name__)


def run_stage(
    cache: Path, name: str, seed: int, inputs: object, make: Callable[[Path], None]
) -> Path:
    """The stage's folder. Under `torchrun`, every process calls `make`."""
    key = hashlib.sha256(msgspec.json.encode([seed, inputs])).hexdigest()[:12]
    folder = cache / f"{name}-{key}"
    if not by_leader((folder / "done").exists):
        log.info("%s: training in %s", name, folder)
        folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(seed)
        make(folder)
        by_leader((folder / "done").touch)
    return folder
