"""The full transformer: a decoder with cross-attention to the encoder's tokens."""

import torch
from torch import Tensor, nn

from radassist.language.tags import TAGS
from radassist.learning.networks.drafters.decoder import Decoder, first_state
from radassist.learning.networks.drafters.parts import (
    Context,
    DrafterNetwork,
    Layout,
    Memory,
    Rows,
    focus_on_regions,
    focus_on_tags,
    slot_embedding,
)


class Prompt(nn.Module):
    """A sentence starts from its slot alone: nothing is carried from the one before."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.slot = slot_embedding(layout, layout.recipe.width)
        self.stop = nn.Linear(layout.features + len(TAGS), 1)

    def forward(
        self, memory: Tensor, probabilities: Tensor, heatmaps: Tensor, slot: Tensor, carry: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        stop = self.stop(torch.cat([slot, probabilities], dim=1))[:, 0]
        return first_state(self.slot(slot), slot[:, : len(TAGS)]), carry * 0, stop


class ImageDecoder(Decoder):
    def read(
        self, state: Tensor, tokens: Tensor, context: Context, rows: Rows
    ) -> tuple[Tensor, Tensor, Tensor]:
        memory, probabilities, heatmaps = (values[rows] for values in context)
        about = self.about(state)
        image, embedded = memory.split([heatmaps.shape[-1], len(TAGS)], dim=1)
        sources = [
            (image, focus_on_regions(about, heatmaps)),
            (embedded, focus_on_tags(about, probabilities)),
        ]
        logits, state, attention = self.decode(state, tokens, sources)
        return logits, state, torch.cat(attention, dim=1)


class TransformerDrafter(DrafterNetwork):
    flat = True

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.carry_width = 1
        self.look = Memory(layout)
        self.begin = Prompt(layout)
        self.step = ImageDecoder(layout, sources=2)
