"""What the drafters are assembled from."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import torch
from msgspec import Struct
from torch import Tensor, nn

from radassist.language.tags import TAGS
from radassist.learning.example import Example
from radassist.learning.recipe import DrafterRecipe

Rows = Tensor | slice
"""For each sentence, its image's row in a `Context`."""


class Layout(Struct, frozen=True):
    """All that it takes to build a network again, for its stored weights."""

    recipe: DrafterRecipe
    regions: int
    token_width: int
    features: int
    vocabulary: int
    templates: int = 0


class Context(NamedTuple):
    """With a row for each image."""

    memory: Tensor
    probabilities: Tensor
    heatmaps: Tensor


class Memory(nn.Module):
    """What attention chooses from: the image's regions, then the predicted tags' embeddings."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        width = layout.recipe.width
        self.project = nn.Sequential(
            ChannelDropout(layout.recipe.dropout), nn.Linear(layout.token_width, width)
        )
        self.position = nn.Parameter(torch.randn(layout.regions, width) * 0.1)
        self.tag = nn.Parameter(torch.randn(len(TAGS), width))
        self.likelihood = nn.Parameter(torch.randn(len(TAGS), width))
        self.norm = nn.LayerNorm(width)

    def forward(self, tokens: Tensor, probabilities: Tensor, heatmaps: Tensor) -> tuple[Tensor]:
        tags = self.tag + self.likelihood * probabilities[..., None]
        return (self.norm(torch.cat([self.project(tokens) + self.position, tags], dim=1)),)


class ChannelDropout(nn.Dropout):
    """Drops a channel in all of an image's regions, or its neighbours would stand in for it."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


def slot_embedding(layout: Layout, width: int) -> nn.Linear:
    """A slot has few features, so each must start out loud for a rare finding to be learned."""
    embedding = nn.Linear(layout.features, width, bias=False)
    nn.init.normal_(embedding.weight, std=0.5)
    return embedding


class Focus(NamedTuple):
    """Where a sentence's attention starts, and by how many logits the drafter may move it."""

    prior: Tensor
    reach: Tensor

    def steer(self, energy: Tensor) -> Tensor:
        """Attention, from energies of shape (sentences, ..., choices)."""
        between = (slice(None), *[None] * (energy.dim() - 2))
        moved = (energy / self.reach[between]).tanh() * self.reach[between]
        return (moved + (self.prior[between] + 1e-6).log()).softmax(dim=-1)


def focus_on_regions(about: Tensor, heatmaps: Tensor) -> Focus:
    """A sentence starts from where the tag head saw the tags that it is `about`."""
    return Focus((about[:, None] @ heatmaps)[:, 0] + 0.02 / heatmaps.shape[-1], _reach(about))


def focus_on_tags(about: Tensor, probabilities: Tensor) -> Focus:
    return Focus(about + 0.1 * probabilities, _reach(about))


def _reach(about: Tensor) -> Tensor:
    """A sentence about no tag in particular may look anywhere."""
    return 5 - 4 * about.amax(dim=1, keepdim=True)


class Attention(nn.Module):
    """Additive attention, with one query for each row."""

    def __init__(self, width: int, query_width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, 32)
        self.query = nn.Linear(query_width, 32)
        self.score = nn.Linear(32, 1, bias=False)

    def forward(self, values: Tensor, query: Tensor, focus: Focus) -> tuple[Tensor, Tensor]:
        energy = self.score((self.key(values) + self.query(query)[:, None]).tanh())[..., 0]
        weights = focus.steer(energy)
        return (weights[:, None] @ values)[:, 0], weights


class Words(nn.Module):
    """The part that spells a sentence."""

    def read(
        self, state: Tensor, tokens: Tensor, context: Context, rows: Rows
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits after each of `tokens` (sentences, length), the state, and the last attention."""
        raise NotImplementedError

    def forward(
        self, state: Tensor, token: Tensor, memory: Tensor, probabilities: Tensor, heatmaps: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One token of each hypothesis for one image, as the app runs it."""
        context = Context(memory, probabilities, heatmaps)
        logits, state, attention = self.read(state, token[:, None], context, slice(None))
        return logits[:, 0], state, attention


class DrafterNetwork(nn.Module):
    look: nn.Module
    """(tokens, probabilities, heatmaps) to the `look_outputs`."""
    begin: nn.Module
    """(*context, slot, carry) to the first state of `step`, the next carry and a stop logit."""
    step: Words
    carry_width: int

    look_outputs: ClassVar[tuple[str, ...]] = ("memory",)
    flat: ClassVar[bool] = False
    """Running free, it writes a report as one sequence and not sentence by sentence."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout

    def prepare(self, examples: Sequence[Example], templates: Sequence[Sequence[int]]) -> None:
        """Take what is counted from the training data, and not learned."""

    def look_loss(self, looked: Sequence[Tensor], examples: Sequence[Example]) -> Tensor:
        return looked[0].new_zeros(())

    def begin_taught(
        self, context: Context, slot: Tensor, carry: Tensor, tokens: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """`begin`, knowing the sentence's `tokens`; and last, each sentence's loss from that."""
        state, carry, stop = self.begin(*context, slot, carry)
        return state, carry, stop, torch.zeros_like(stop)
