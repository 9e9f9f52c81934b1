"""Train the lung head, which gives the midline and the zones."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d, binary_cross_entropy

from radassist.learning.collections.lungs import mask_path
from radassist.learning.example import Example
from radassist.learning.networks.lungs import LungSegmenter
from radassist.learning.optimising import DEVICE, fit
from radassist.learning.stages.tokens import Tokens, take


def lung_shares(example: Example, side: int) -> Tensor:
    """(2, regions). A mask holds both lungs; they part where its middle third is thinnest."""
    with Image.open(mask_path(example)) as image:
        mask = np.asarray(image.convert("1"), dtype=np.float32)
    columns = np.flatnonzero(mask.any(axis=0))
    middle = np.array_split(columns[0] + np.arange(np.ptp(columns)), 3)[1]
    parts, count = ndimage.label(mask)
    if count == 2:
        first = parts == parts[:, columns[0]].max()
    else:
        first = np.arange(mask.shape[1]) < middle[mask.sum(axis=0)[middle].argmin()]
    halves = torch.from_numpy(np.stack([mask * first, mask * ~first]))
    return adaptive_avg_pool2d(halves, (side, side)).flatten(1)


def train_lungs(examples: Sequence[Example], tokens: Tokens) -> LungSegmenter:
    segmenter = LungSegmenter(tokens.shape[-1]).to(DEVICE)
    shares = torch.stack([lung_shares(e, math.isqrt(tokens.shape[1])) for e in examples]).to(DEVICE)

    def loss_of(rows: list[int]) -> Tensor:
        return binary_cross_entropy(segmenter(take(tokens, rows))[0], shares[rows])

    fit(segmenter.parameters(), loss_of, len(examples), epochs=20, learning_rate=3e-3, batch=8)
    return segmenter
