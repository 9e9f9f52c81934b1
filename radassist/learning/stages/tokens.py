"""Ship the encoder as int8, and cache its tokens, so that heads learn from what they will get."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from radassist.drafting.runtime import ENCODER, Graph, TokenEncoder
from radassist.learning.export import export_onnx
from radassist.learning.networks.encoder import Encoder
from radassist.learning.optimising import DEVICE

log = logging.getLogger(__name__)

Tokens = NDArray[np.float16]
"""(images, regions, width)."""


def ship_encoder(encoder: Encoder, size: int, folder: Path) -> None:
    embeddings = encoder.cpu().vit.embeddings
    # The size is fixed from here on, so positions are resampled once and not for each image.
    like = torch.zeros(1, (size // encoder.patch) ** 2 + 1, encoder.width // 2)
    positions = embeddings.interpolate_pos_encoding(like, size, size)
    embeddings.position_embeddings = nn.Parameter(positions.detach())
    with TemporaryDirectory() as scratch:
        full = Path(scratch) / ENCODER
        grey = torch.rand(2, size, size)
        export_onnx(encoder, full, {"grey": grey}, ["tokens"], {"grey": [0]}, trainable=False)
        # Weights of the full range would saturate on x86 processors that lack VNNI.
        quantize_dynamic(full, folder / ENCODER, ["MatMul"], per_channel=True, reduce_range=True)


def cache_tokens(
    encoder: TokenEncoder, squares: Iterable[NDArray[np.uint8]], count: int, path: Path
) -> Tokens:
    """Mapped from disk, since a large collection's tokens do not fit in memory."""
    if not path.exists():
        partial = path.with_suffix(".partial")
        for row, square in enumerate(squares):
            tokens = encoder(square)[0]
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


def run_head(path: Path, tokens: Tokens) -> list[NDArray[np.float32]]:
    """Each output of the head as it ships, for all the images."""
    head = Graph(path)
    outputs = [head(tokens=image[None].astype(np.float32)) for image in tokens]
    return [np.concatenate(parts) for parts in zip(*outputs, strict=True)]
