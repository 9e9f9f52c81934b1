"""Knowledge-driven encode, retrieve, paraphrase (Li, Liang, Hu and Xing 2019)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from radassist.drafting.decoding import END
from radassist.language.tags import TAGS
from radassist.learning.example import Example
from radassist.learning.networks.drafters.decoder import Decoder, first_state, state_width
from radassist.learning.networks.drafters.graph import DISEASES, GraphEncoder
from radassist.learning.networks.drafters.parts import (
    Attention,
    Context,
    DrafterNetwork,
    Layout,
    Rows,
    focus_on_tags,
    slot_embedding,
)
from radassist.learning.targets import label_matrix

TEMPLATE_TOKENS = 14


class Retriever(nn.Module):
    """Chooses each sentence's template from the graph, and lays it before the paraphraser."""

    templates: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.width = width = layout.recipe.width
        self.register_buffer("templates", torch.full((layout.templates, TEMPLATE_TOKENS), END))
        self.slot = slot_embedding(layout, width)
        self.attention = Attention(width, 2 * width)
        self.cell = nn.GRUCell(2 * width, width)
        self.choose = nn.Linear(2 * width, layout.templates)
        self.embed = nn.Embedding(layout.vocabulary, width)
        self.position = nn.Parameter(torch.randn(TEMPLATE_TOKENS, width))
        self.remember = nn.Linear(width, width)
        self.topic = nn.Sequential(nn.Dropout(layout.recipe.dropout), nn.Linear(2 * width, width))
        self.prefix = nn.Linear(width, state_width(layout))
        self.stop = nn.Sequential(nn.Linear(width, 32), nn.Tanh(), nn.Linear(32, 1))

    def forward(
        self, memory: Tensor, probabilities: Tensor, heatmaps: Tensor, slot: Tensor, carry: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        return self.retrieve(Context(memory, probabilities, heatmaps), slot, carry, None)[:3]

    def retrieve(
        self, context: Context, slot: Tensor, carry: Tensor, template: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Also the logits of the templates. A given `template` is used in place of the best."""
        wanted, about = self.slot(slot), slot[:, : len(TAGS)]
        query, focus = torch.cat([carry, wanted], 1), focus_on_tags(about, context.probabilities)
        seen, _ = self.attention(context.memory[..., : self.width], query, focus)
        now = self.cell(torch.cat([seen, wanted], dim=1), carry)
        choices = self.choose(torch.cat([now, wanted], dim=1))
        words = self.embed(self.templates[choices.argmax(dim=1) if template is None else template])
        carry = now + self.remember(words.mean(dim=1))
        topic = self.topic(torch.cat([carry, seen], dim=1)) + wanted
        laid = self.prefix(words + self.position)
        state = torch.cat([first_state(topic, about), laid], dim=1)
        return state, carry, self.stop(carry)[:, 0], choices

    def nearest(self, tokens: Tensor) -> Tensor:
        """For each sentence, the template with the most tokens in common, by Jaccard's index."""

        def bag(rows: Tensor) -> Tensor:
            empty = torch.zeros(len(rows), self.embed.num_embeddings, device=rows.device)
            return empty.scatter(1, rows.clamp(min=END), 1.0)[:, END + 1 :]

        sentences, templates = bag(tokens), bag(self.templates)
        shared = sentences @ templates.T
        return (shared / (sentences.sum(1)[:, None] + templates.sum(1) - shared)).argmax(dim=1)


class Paraphraser(Decoder):
    """It sees the image only through the graph, so its regions are those of the nodes it used."""

    def read(
        self, state: Tensor, tokens: Tensor, context: Context, rows: Rows
    ) -> tuple[Tensor, Tensor, Tensor]:
        memory = context.memory[rows]
        focus = focus_on_tags(self.about(state), context.probabilities[rows])
        logits, state, (tags,) = self.decode(state, tokens, [(memory[..., : self.width], focus)])
        regions = (tags[:, None] @ memory[..., self.width :])[:, 0]
        return logits, state, torch.cat([regions, tags], dim=1)


class RetrievingDrafter(DrafterNetwork):
    look: GraphEncoder
    begin: Retriever
    look_outputs = ("memory", "edges", "logits")

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.carry_width = layout.recipe.width
        self.look = GraphEncoder(layout)
        self.begin = Retriever(layout)
        self.step = Paraphraser(layout, sources=1)

    def prepare(self, examples: Sequence[Example], templates: Sequence[Sequence[int]]) -> None:
        self.look.count(label_matrix(examples, TAGS))
        for row, tokens in zip(self.begin.templates, templates, strict=True):
            row[: len(tokens)] = torch.tensor(tokens[:TEMPLATE_TOKENS])

    def look_loss(self, looked: Sequence[Tensor], examples: Sequence[Example]) -> Tensor:
        logits = looked[-1]
        labels = label_matrix(examples, (*TAGS, *DISEASES)).to(logits.device)
        losses = binary_cross_entropy_with_logits(logits, labels.nan_to_num(), reduction="none")
        return (losses * ~labels.isnan()).mean()

    def begin_taught(
        self, context: Context, slot: Tensor, carry: Tensor, tokens: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        template = self.begin.nearest(tokens)
        state, carry, stop, choices = self.begin.retrieve(context, slot, carry, template)
        # A sentence whose words are withheld says nothing of its template.
        taught = tokens[:, 0] >= END
        return state, carry, stop, cross_entropy(choices, template, reduction="none") * taught
