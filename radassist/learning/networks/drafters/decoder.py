"""A transformer decoder, which spells for both the full transformer and KERP.

Its state is (sentences, places, width). The first place holds the sentence's topic and the tags
that it is about. Each later one holds every layer's key and value for one word.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from radassist.drafting.decoding import MAX_REPORT_TOKENS
from radassist.language.tags import TAGS
from radassist.learning.networks.drafters.parts import Focus, Layout, Words

HEADS = 4
LAYERS = 2

Source = tuple[Tensor, Focus]
"""What cross-attention chooses from, as (sentences, choices, width), and where it starts."""


def state_width(layout: Layout) -> int:
    return 2 * LAYERS * layout.recipe.width


def first_state(topic: Tensor, about: Tensor) -> Tensor:
    held = torch.cat([topic, about], dim=1)
    return nn.functional.pad(held, (0, 2 * LAYERS * topic.shape[1] - held.shape[1]))[:, None]


def split_heads(values: Tensor) -> Tensor:
    return torch.unflatten(values, -1, (HEADS, -1)).transpose(1, 2)


def energies(queries: Tensor, keys: Tensor) -> Tensor:
    """(rows, heads, queries, keys)."""
    return split_heads(queries / math.sqrt(keys.shape[-1] / HEADS)) @ split_heads(keys).mT


def gather(weights: Tensor, values: Tensor) -> Tensor:
    return (weights @ split_heads(values)).transpose(1, 2).flatten(2)


def feed_forward(width: int) -> nn.Module:
    layers = nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU()
    return nn.Sequential(*layers, nn.Linear(2 * width, width))


class Layer(nn.Module):
    def __init__(self, width: int, sources: int, dropout: float) -> None:
        super().__init__()
        self.own = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, sources * width))
        self.take = nn.Linear(sources * width, width)
        self.feed = feed_forward(width)
        self.dropout = nn.Dropout(dropout / 2)

    def forward(
        self, words: Tensor, earlier: Tensor, sources: Sequence[Source]
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The words' next form, their keys and values, and the attention over each source."""
        width, length = words.shape[-1], words.shape[1]
        queries, added = self.own(words).split([width, 2 * width], dim=-1)
        keys, values = torch.cat([earlier, added], dim=1).chunk(2, dim=-1)
        energy = energies(queries, keys)
        if length > 1:
            future = energy.new_full(energy.shape[-2:], -torch.inf).triu(earlier.shape[1] + 1)
            energy = energy + future
        words = words + self.dropout(self.mix(gather(energy.softmax(dim=-1), values)))
        asked = zip(self.ask(words).split(width, dim=-1), sources, strict=True)
        weights = [focus.steer(energies(query, choices)) for query, (choices, focus) in asked]
        taken = [gather(w, choices) for w, (choices, _) in zip(weights, sources, strict=True)]
        words = words + self.dropout(self.take(torch.cat(taken, dim=-1)))
        return words + self.dropout(self.feed(words)), added, weights


class Decoder(Words):
    def __init__(self, layout: Layout, sources: int) -> None:
        super().__init__()
        self.width = width = layout.recipe.width
        self.embed = nn.Embedding(layout.vocabulary, width)
        self.position = nn.Embedding(MAX_REPORT_TOKENS + 2, width)
        for embedding in (self.embed, self.position):
            nn.init.normal_(embedding.weight, std=0.3)
        self.layers = nn.ModuleList(
            Layer(width, sources, layout.recipe.dropout) for _ in range(LAYERS)
        )
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, layout.vocabulary))

    def decode(
        self, state: Tensor, tokens: Tensor, sources: Sequence[Source]
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Logits, the state, and the last word's mean attention over each source."""
        places = torch.arange(tokens.shape[1], device=tokens.device) + state.shape[1]
        words = self.embed(tokens) + self.position(places) + state[:, :1, : self.width]
        added, attended = [], []
        for layer, earlier in zip(self.layers, state.chunk(LAYERS, dim=-1), strict=True):
            words, own, weights = layer(words, earlier, sources)
            added.append(own)
            attended.append([source[:, :, -1].mean(dim=1) for source in weights])
        attention = [torch.stack(each).mean(dim=0) for each in zip(*attended, strict=True)]
        return self.output(words), torch.cat([state, torch.cat(added, dim=-1)], dim=1), attention

    def about(self, state: Tensor) -> Tensor:
        return state[:, 0, self.width : self.width + len(TAGS)]
