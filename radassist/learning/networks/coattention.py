"""The hierarchical drafter of Jing, Xie and Xing 2018, led by the sentence plan.

Its three parts are exported as the three graphs that `drafting.drafter` runs.
"""

import torch
from torch import Tensor, nn

from radassist.language.tags import TAGS
from radassist.learning.recipe import DrafterRecipe


class Memory(nn.Module):
    """What co-attention chooses from: the image's regions, then the predicted tags' embeddings."""

    def __init__(self, token_width: int, regions: int, recipe: DrafterRecipe) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.Dropout(recipe.dropout), nn.Linear(token_width, recipe.width)
        )
        self.position = nn.Parameter(torch.randn(regions, recipe.width) * 0.1)
        self.tag = nn.Parameter(torch.randn(len(TAGS), recipe.width))
        self.likelihood = nn.Parameter(torch.randn(len(TAGS), recipe.width))
        self.norm = nn.LayerNorm(recipe.width)

    def forward(self, tokens: Tensor, probabilities: Tensor) -> Tensor:
        tags = self.tag + self.likelihood * probabilities[..., None]
        memory: Tensor = self.norm(torch.cat([self.project(tokens) + self.position, tags], dim=1))
        return memory


class Attention(nn.Module):
    """Additive attention, which moves a prior by a bounded amount."""

    def __init__(self, width: int, query_width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, 32)
        self.query = nn.Linear(query_width, 32)
        self.score = nn.Linear(32, 1, bias=False)

    def forward(self, values: Tensor, query: Tensor, prior: Tensor) -> tuple[Tensor, Tensor]:
        energy = self.score((self.key(values) + self.query(query)[:, None]).tanh())[..., 0]
        weights = (energy.tanh() + (prior + 1e-6).log()).softmax(dim=-1)
        return (weights[:, None] @ values)[:, 0], weights


class SentenceLSTM(nn.Module):
    """Emits a topic and a stop decision for each slot, from its co-attention."""

    def __init__(self, features: int, recipe: DrafterRecipe) -> None:
        super().__init__()
        width, hidden = recipe.width, recipe.hidden
        self.slot = nn.Linear(features, hidden)
        self.visual = Attention(width, 2 * hidden)
        self.semantic = Attention(width, 2 * hidden)
        self.context = nn.Sequential(nn.Linear(2 * width, width), nn.Dropout(recipe.dropout))
        self.cell = nn.LSTMCell(width + hidden, width)
        self.recall = nn.Linear(width, hidden)
        self.topic = nn.Sequential(nn.Dropout(recipe.dropout), nn.Linear(2 * width, hidden))
        self.stop = nn.Sequential(nn.Linear(2 * width, 32), nn.Tanh(), nn.Linear(32, 1))

    def forward(
        self, memory: Tensor, probabilities: Tensor, heatmaps: Tensor, slot: Tensor, carry: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The word LSTM's first state, the next carry, and the stop logit."""
        before, cell = carry.chunk(2, dim=1)
        wanted = self.slot(slot)
        query = torch.cat([self.recall(before), wanted], dim=1)
        # A sentence starts from the tags that it is about, and from where the tag head saw them.
        about = slot[:, : len(TAGS)]
        seen = (about[:, None] @ heatmaps)[:, 0] + 0.02 / heatmaps.shape[-1]
        visual, regions = self.visual(memory[:, : -len(TAGS)], query, seen)
        semantic, tags = self.semantic(memory[:, -len(TAGS) :], query, about + 0.1 * probabilities)
        context = self.context(torch.cat([visual, semantic], dim=1))
        now, cell = self.cell(torch.cat([context, wanted], dim=1), (before, cell))
        topic = (self.topic(torch.cat([now, context], dim=1)) + wanted).tanh()
        state = torch.cat([topic, torch.zeros_like(topic), topic, regions, tags], dim=1)
        stop = self.stop(torch.cat([before, now], dim=1))[:, 0]
        return state, torch.cat([now, cell], dim=1), stop


class WordLSTM(nn.Module):
    """Its state is the LSTM's two vectors, the topic, and the sentence's attention."""

    def __init__(self, vocabulary: int, recipe: DrafterRecipe) -> None:
        super().__init__()
        self.hidden = recipe.hidden
        self.embed = nn.Embedding(vocabulary, recipe.width)
        self.cell = nn.LSTMCell(recipe.width + recipe.hidden, recipe.hidden)
        self.output = nn.Sequential(
            nn.Dropout(recipe.dropout), nn.Linear(recipe.hidden, vocabulary)
        )

    def forward(self, state: Tensor, token: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        hidden, cell, topic = state[:, : 3 * self.hidden].chunk(3, dim=1)
        attention = state[:, 3 * self.hidden :]
        hidden, cell = self.cell(torch.cat([self.embed(token), topic], dim=1), (hidden, cell))
        return self.output(hidden), torch.cat([hidden, cell, topic, attention], dim=1), attention


class CoAttentionDrafter(nn.Module):
    def __init__(
        self, recipe: DrafterRecipe, token_shape: tuple[int, ...], features: int, vocabulary: int
    ) -> None:
        super().__init__()
        regions, token_width = token_shape
        self.carry_width = 2 * recipe.width
        self.look = Memory(token_width, regions, recipe)
        self.begin = SentenceLSTM(features, recipe)
        self.step = WordLSTM(vocabulary, recipe)
