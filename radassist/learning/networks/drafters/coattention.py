"""The hierarchical drafter of Jing, Xie and Xing 2018, and its ablations."""

import torch
from torch import Tensor, nn

from radassist.language.tags import TAGS
from radassist.learning.networks.drafters.parts import (
    Attention,
    Context,
    DrafterNetwork,
    Layout,
    Memory,
    Rows,
    Words,
    focus_on_regions,
    focus_on_tags,
    slot_embedding,
)


class SentenceLSTM(nn.Module):
    """Emits a topic and a stop decision for each sentence, from its co-attention."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        recipe = layout.recipe
        width, hidden = recipe.width, recipe.hidden
        self.slot = slot_embedding(layout, hidden)
        self.visual = Attention(width, 2 * hidden) if "visual" in recipe.attention else None
        self.semantic = Attention(width, 2 * hidden) if "semantic" in recipe.attention else None
        self.context = nn.Sequential(nn.Linear(2 * width, width), nn.Dropout(recipe.dropout))
        self.cell = nn.LSTMCell(width + hidden, width)
        self.recall = nn.Linear(width, hidden) if recipe.attention else None
        self.norm = nn.LayerNorm(width)
        self.topic = nn.Sequential(nn.Dropout(recipe.dropout), nn.Linear(2 * width, hidden))
        self.stop = nn.Sequential(nn.Linear(2 * width, 32), nn.Tanh(), nn.Linear(32, 1))

    def forward(
        self, memory: Tensor, probabilities: Tensor, heatmaps: Tensor, slot: Tensor, carry: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        before, cell = carry.chunk(2, dim=1)
        wanted, about = self.slot(slot), slot[:, : len(TAGS)]
        query = torch.cat([self.recall(before), wanted], dim=1) if self.recall else None
        image, embedded = memory.split([heatmaps.shape[-1], len(TAGS)], dim=1)
        if self.visual:
            visual, regions = self.visual(image, query, focus_on_regions(about, heatmaps))
        else:
            visual, regions = image.mean(dim=1), evenly(heatmaps[:, 0])
        if self.semantic:
            semantic, tags = self.semantic(embedded, query, focus_on_tags(about, probabilities))
        else:
            semantic, tags = torch.zeros_like(visual), evenly(probabilities)
        context = self.context(torch.cat([visual, semantic], dim=1))
        now, cell = self.cell(torch.cat([context, wanted], dim=1), (before, cell))
        topic = self.topic(torch.cat([self.norm(now), context], dim=1)) + wanted
        state = torch.cat([topic.tanh(), torch.zeros_like(topic), topic, regions, tags], dim=1)
        stop = self.stop(torch.cat([before, now], dim=1))[:, 0]
        return state, torch.cat([now, cell], dim=1), stop


def evenly(like: Tensor) -> Tensor:
    return torch.full_like(like, 1 / like.shape[-1])


class WordLSTM(Words):
    """Its state is the LSTM's two vectors, the topic, and the sentence's attention."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        recipe = layout.recipe
        self.hidden = recipe.hidden
        self.embed = nn.Embedding(layout.vocabulary, recipe.width)
        self.cell = nn.LSTMCell(recipe.width + recipe.hidden, recipe.hidden)
        self.output = nn.Sequential(
            nn.Dropout(recipe.dropout), nn.Linear(recipe.hidden, layout.vocabulary)
        )

    def read(
        self, state: Tensor, tokens: Tensor, context: Context, rows: Rows
    ) -> tuple[Tensor, Tensor, Tensor]:
        hidden, cell, topic = state[:, : 3 * self.hidden].chunk(3, dim=1)
        attention, outputs = state[:, 3 * self.hidden :], []
        for word in self.embed(tokens).unbind(dim=1):
            hidden, cell = self.cell(torch.cat([word, topic], dim=1), (hidden, cell))
            outputs.append(hidden)
        state = torch.cat([hidden, cell, topic, attention], dim=1)
        return self.output(torch.stack(outputs, dim=1)), state, attention


class CoAttentionDrafter(DrafterNetwork):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.carry_width = 2 * layout.recipe.width
        self.look = Memory(layout)
        self.begin = SentenceLSTM(layout)
        self.step = WordLSTM(layout)
