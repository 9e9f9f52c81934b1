"""Ship the encoder with int8 weights, and cache its tokens for the heads to learn from."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radassist.drafting.runtime import ENCODER, Graph
from radassist.learning.export import export_onnx
from radassist.learning.networks.encoder import Encoder, with_int8_weights
from radassist.learning.optimising import DEVICE, mixed_precision

log = logging.getLogger(__name__)

Tokens = NDArray[np.float16]
"""(images, regions, width)."""


def ship_encoder(encoder: Encoder, size: int, folder: Path) -> None:
    # The same operators, wherever it was trained.
    encoder.vit.set_attn_implementation("eager")
    embeddings = encoder.cpu().vit.embeddings
    # The size is fixed from here on, so positions are resampled once and not for each image.
    like = torch.zeros(1, (size // encoder.patch) ** 2 + 1, encoder.width // 2)
    positions = embeddings.interpolate_pos_encoding(like, size, size)
    embeddings.position_embeddings = nn.Parameter(positions.detach())
    grey = torch.rand(2, size, size)
    export_onnx(
        with_int8_weights(encoder), folder / ENCODER, {"grey": grey}, ["tokens"], {"grey": [0]}
    )


@torch.no_grad()
def encode(encoder: Encoder, squares: Iterable[NDArray[np.uint8]]) -> Iterator[Tokens]:
    """Each image's tokens, on the device that trains, and as quickly as it can."""
    encoder, waiting = encoder.to(DEVICE).eval(), iter(squares)
    while batch := list(islice(waiting, 64 if DEVICE.type == "cuda" else 4)):
        with mixed_precision():
            tokens = encoder(torch.from_numpy(np.stack(batch)).to(DEVICE) / 255)
        yield from tokens.half().cpu().numpy()


def cache_tokens(encoded: Iterable[NDArray[np.floating]], count: int, path: Path) -> Tokens:
    """Mapped from disk, since a large collection's tokens do not fit in memory."""
    if not path.exists():
        partial = path.with_suffix(".partial")
        for row, tokens in enumerate(encoded):
            if row == 0:
                cache = np.lib.format.open_memmap(partial, "w+", np.float16, (count, *tokens.shape))
            cache[row] = tokens
            if row % 1000 == 999:
                log.info("encoded %d of %d images", row + 1, count)
        cache.flush()
        del cache
        partial.replace(path)
    cached: Tokens = np.load(path, mmap_mode="r")
    return cached


def take(tokens: Tokens, rows: Sequence[int]) -> Tensor:
    return torch.from_numpy(tokens[list(rows)]).to(DEVICE).float()


def run_head(path: Path, tokens: Iterable[Tokens]) -> list[NDArray[np.float32]]:
    """Each output of the head as it ships, for all the images."""
    head = Graph(path)
    outputs = [head(tokens=image[None].astype(np.float32)) for image in tokens]
    return [np.concatenate(parts) for parts in zip(*outputs, strict=True)]
