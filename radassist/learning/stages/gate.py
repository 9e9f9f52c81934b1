"""Train the gate head on chests, and on chests made into what must be declined."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import cross_entropy

from radassist.drafting.gate import Look, thumbnail
from radassist.drafting.manifest import GateRule
from radassist.drafting.preprocessing import squash
from radassist.learning.example import Example, frontal
from radassist.learning.networks.encoder import Encoder
from radassist.learning.networks.gate import Gate
from radassist.learning.optimising import DEVICE, fit
from radassist.learning.pixels import read_pixels
from radassist.learning.stages.tokens import Tokens, cache_tokens, encode, take

Pixels = NDArray[np.uint8]
DISTANCE_MARGIN = 1.25
"""Other sites' chests lie further out than those in validation."""
LATERAL_MARGIN = 0.5
"""In logits, beyond the frontal that looks most like a lateral."""


def reframe(pixels: Pixels, random: np.random.Generator) -> Pixels:
    """As another device might show it: cropped a little or bordered, with another tone curve."""
    size = len(pixels)
    if random.random() < 0.5:
        top, bottom, left, right = random.integers(1, size // 10, 4)
        pixels = pixels[top:-bottom, left:-right]
    if random.random() < 0.35:
        border = random.integers(0, size // 6, (2, 2))
        pixels = np.pad(pixels, border, constant_values=random.choice([0, 0, 255]))
    toned = 255 * (pixels / 255) ** np.exp(random.uniform(-0.5, 0.5))
    return squash(toned.astype(np.uint8), size)


def no_chest(pixels: Pixels, random: np.random.Generator) -> Pixels:
    """Noise, or a piece of the image too small to be a chest, such as a shoulder."""
    size = len(pixels)
    if random.random() < 0.15:
        grain = random.integers(2, size)
        return squash(random.integers(0, 256, (grain, grain), dtype=np.uint8), size)
    height, width = random.integers(size // 5, size // 2, 2)
    top, left = random.integers(size - height), random.integers(size - width)
    return squash(pixels[top : top + height, left : left + width], size)


def disguise(pixels: Pixels, look: Look, random: np.random.Generator) -> Pixels:
    pixels = reframe(no_chest(pixels, random) if look is Look.OTHER else pixels, random)
    if look is Look.MIRRORED or (look is not Look.FRONTAL and random.random() < 0.3):
        pixels = np.fliplr(pixels)
    turns = {Look.SIDEWAYS: random.choice([1, 3]), Look.UPSIDE_DOWN: 2}.get(look, 0)
    return ~pixels if look is Look.NEGATIVE else np.rot90(pixels, turns)


def train_gate(
    encoder: Encoder,
    examples: Sequence[Example],
    chests: Tokens,
    *,
    size: int,
    per_look: int,
    folder: Path,
    seed: int,
) -> Gate:
    random = np.random.default_rng(seed)
    frontals = frontal(examples, "train")
    laterals = [example for example in examples if example.split == "train" and example.lateral]
    # Frontals count double: declining a real chest is the error that readers would meet.
    kinds = [Look.FRONTAL, *(look for look in Look if laterals or look is not Look.LATERAL)]
    looks = kinds * per_look

    def squares() -> Iterator[Pixels]:
        for look in looks:
            pool = laterals if look is Look.LATERAL else frontals
            yield disguise(read_pixels(pool[random.integers(len(pool))], size), look, random)

    tokens = cache_tokens(encode(encoder, squares()), len(looks), folder / f"gate-{per_look}.npy")
    wanted = torch.tensor([list(Look).index(look) for look in looks], device=DEVICE)
    gate = Gate(tokens.shape[-1]).to(DEVICE)
    # Reframed chests and laterals are familiar too; the classifier tells them apart.
    familiar = [tokens[row] for row, look in enumerate(looks) if look is not Look.OTHER]
    embeddings = [image.mean(axis=0, dtype=np.float32) for image in (*chests, *familiar)]
    gate.learn_chests(torch.from_numpy(np.stack(embeddings)).to(DEVICE))

    def loss_of(rows: list[int]) -> Tensor:
        return cross_entropy(gate(take(tokens, rows))[0], wanted[rows])

    fit(gate.parameters(), loss_of, len(looks), epochs=8, learning_rate=2e-3)
    return gate


def fit_gate_rule(distances: NDArray[np.float32], lateral_weights: bytes) -> GateRule:
    """From the distances of the chests in validation."""
    usual = float(np.quantile(distances, 0.995))
    return GateRule(
        usual_distance=usual, max_distance=usual * DISTANCE_MARGIN, lateral_weights=lateral_weights
    )


def fit_lateral_weights(examples: Sequence[Example], size: int, seed: int) -> bytes:
    """A linear test that no frontal among the examples passes, as stored or reframed."""
    lateral = np.repeat([example.lateral for example in examples], 2)
    if not lateral.any():
        return b""
    random = np.random.default_rng(seed)
    squares = (read_pixels(example, size) for example in examples)
    small = np.stack([thumbnail(p) for own in squares for p in (own, reframe(own, random))])
    weights = LogisticRegression(C=0.01, max_iter=300).fit(small, lateral).coef_[0]
    bias = -(small[~lateral] @ weights).max() - LATERAL_MARGIN
    return np.append(bias, weights).astype("<f4").tobytes()
