"""KERP's graph transformer: from regions to a graph of abnormalities, and on to one of diseases."""

import torch
from torch import Tensor, nn

from radassist.language.tags import TAGS
from radassist.learning.networks.drafters.decoder import energies, feed_forward, gather
from radassist.learning.networks.drafters.parts import Focus, Layout, Memory

DISEASES = ("abnormal", "consolidation", "emphysema", "pleural_thickening", "markings")
"""Auxiliary targets. They shape the abnormalities' nodes, and never reach a draft."""


class GraphStep(nn.Module):
    """Each node takes from the nodes of another graph, then from its neighbours in its own."""

    def __init__(self, nodes: int, width: int) -> None:
        super().__init__()
        self.ask = nn.Linear(width, width)
        self.take = nn.Linear(width, width)
        self.own = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.edges = nn.Parameter(torch.zeros(nodes, nodes))
        self.feed = feed_forward(width)
        self.norm = nn.LayerNorm(width)
        self.classify = nn.Parameter(torch.zeros(nodes, width))
        self.bias = nn.Parameter(torch.full((nodes,), -2.0))

    def forward(
        self, nodes: Tensor, source: Tensor, places: Tensor, neighbours: Tensor | float
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Nodes, their attention over `source`, their edges and their logits.

        `places` (images, nodes, sources) and `neighbours`, in logits, are the priors of the two.
        """
        energy = energies(self.ask(nodes), source).transpose(1, 2).flatten(0, 1)
        focus = Focus(places.flatten(0, 1), torch.ones_like(energy[:, 0, :1]))
        looked = focus.steer(energy).unflatten(0, places.shape[:2]).transpose(1, 2)
        nodes = nodes + self.take(gather(looked, source))
        queries, keys, values = self.own(nodes).chunk(3, dim=-1)
        edges = (energies(queries, keys).tanh() + self.edges + neighbours).softmax(dim=-1)
        nodes = nodes + gather(edges, values)
        nodes = self.norm(nodes + self.feed(nodes))
        logits = (nodes * self.classify).sum(dim=-1) + self.bias
        return nodes, looked.mean(dim=1), edges.mean(dim=1), logits


class GraphEncoder(nn.Module):
    """Its memory has a row for each abnormality: the node, then the node's attention to regions."""

    cooccurrence: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        width = layout.recipe.width
        self.features = Memory(layout)
        self.register_buffer("cooccurrence", torch.zeros(len(TAGS), len(TAGS)))
        self.abnormalities = GraphStep(len(TAGS), width)
        self.disease = nn.Parameter(torch.randn(len(DISEASES), width))
        self.diseases = GraphStep(len(DISEASES), width)

    def count(self, labels: Tensor) -> None:
        """The prior of an edge is how often its far end is found beside its near one."""
        found = labels.nan_to_num()
        together = found.T @ found + 0.5
        self.cooccurrence.copy_((together / together.diag()[:, None]).log())

    def forward(
        self, tokens: Tensor, probabilities: Tensor, heatmaps: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The memory, the abnormalities' edges, and logits of abnormalities and then diseases."""
        (features,) = self.features(tokens, probabilities, heatmaps)
        regions, tags = features[:, : -len(TAGS)], features[:, -len(TAGS) :]
        nodes, looked, edges, found = self.abnormalities(tags, regions, heatmaps, self.cooccurrence)
        evidence = probabilities[:, None].expand(-1, len(DISEASES), -1) + 0.05
        *_, diseased = self.diseases(self.disease.expand(len(nodes), -1, -1), nodes, evidence, 0.0)
        return torch.cat([nodes, looked], dim=-1), edges, torch.cat([found, diseased], dim=1)
