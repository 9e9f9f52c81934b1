"""The two critics of RTT-GAN (Liang et al. 2017), which tell written reports from drafted ones."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

Spelt = Sequence[Sequence[int]]
"""A report, as the tokens of each sentence."""

WIDTH = 48


class Critics(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, WIDTH)
        self.words = nn.GRU(WIDTH, WIDTH)
        self.plausible = nn.Linear(WIDTH, 1)
        self.topics = nn.GRU(WIDTH, WIDTH)
        self.ordered = nn.Linear(WIDTH, 1)

    def forward(self, reports: Sequence[Spelt]) -> tuple[Tensor, Tensor]:
        """For each report, the mean logit that a sentence is real, and that their order is."""
        device, counts = self.embed.weight.device, [len(report) for report in reports]
        sentences = [torch.tensor(tokens, device=device) for report in reports for tokens in report]
        packed = pack_sequence(sentences, enforce_sorted=False)
        read = self.words(packed._replace(data=self.embed(packed.data)))[1][0]
        plausible = torch.stack([own.mean() for own in self.plausible(read).split(counts)])
        # A topic is a bag of words, so that this critic judges the order and not the grammar.
        topics = torch.stack([self.embed(tokens).mean(dim=0) for tokens in sentences]).split(counts)
        followed = self.topics(pack_sequence(list(topics), enforce_sorted=False))[1][0]
        return plausible, self.ordered(followed)[:, 0]
