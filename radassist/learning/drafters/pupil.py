"""A drafter's network with its vocabulary: how likely it finds a report, and how it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from radassist.drafting.decoding import END, MAX_TOKENS
from radassist.drafting.drafter import GRAPHS, TOKENIZER, Drafter, slot_vector
from radassist.language.slots import Slot
from radassist.learning.drafters.scripts import Script, spell
from radassist.learning.export import export_onnx, import_weights, replace_weights
from radassist.learning.networks.drafters import build_drafter
from radassist.learning.networks.drafters.parts import Context, DrafterNetwork, Layout
from radassist.learning.optimising import DEVICE

PADDING = -100
STOP_WEIGHT = 2.5
SENTENCES_AT_ONCE = 96
"""Of about one length, so that little is spent on padding."""


@dataclass(frozen=True)
class Pupil:
    network: DrafterNetwork
    tokenizer: Tokenizer
    features: Sequence[str]

    @classmethod
    def of(cls, drafter: Drafter) -> Self:
        """To go on training a drafter that is stored."""
        network = build_drafter(msgspec.json.decode(drafter.metadata["layout"], type=Layout))
        for part, name in zip(network.children(), GRAPHS, strict=True):
            import_weights(part, drafter.folder / name)
        return cls(network.to(DEVICE), drafter.tokenizer, drafter.features)

    def vectors(self, slots: Sequence[Slot | None]) -> Tensor:
        return torch.from_numpy(np.stack([slot_vector(s, self.features) for s in slots])).to(DEVICE)

    def surprise(
        self, context: Context, scripts: Sequence[tuple[int, Script]]
    ) -> tuple[Tensor, int]:
        """Minus the log likelihood of each script, given its row of `context`; and their tokens."""
        # Longest first, so that the scripts still going are always the first rows.
        order = sorted(range(len(scripts)), key=lambda n: -len(scripts[n][1]))
        images = torch.tensor([row for row, _ in scripts], device=DEVICE)
        own = Context(*(values[images[order]] for values in context))
        carry = torch.zeros(len(scripts), self.network.carry_width, device=DEVICE)
        states, losses, spelt, owners = [], [], [], []
        for place in range(len(scripts[order[0]][1])):
            lines = [scripts[n][1][place] for n in order if len(scripts[n][1]) > place]
            tokens = [spell(line, self.tokenizer, flat=self.network.flat) for line in lines]
            count = len(lines)
            own = Context(*(values[:count] for values in own))
            slots = self.vectors([line.slot for line in lines])
            state, carry, stop, loss = self.network.begin_taught(
                own, slots, carry[:count], padded(tokens)
            )
            last = stop.new_tensor([line.last for line in lines])
            stopping = binary_cross_entropy_with_logits(stop, last, reduction="none")
            states.append(state)
            losses.append(loss + STOP_WEIGHT * stopping)
            spelt += tokens
            owners += order[:count]
        script_of = torch.tensor(owners, device=DEVICE)
        words = self._word_surprise(torch.cat(states), spelt, context, images[script_of])
        total = words.new_zeros(len(scripts)).index_add(0, script_of, words + torch.cat(losses))
        return total, sum(map(len, spelt))

    def _word_surprise(
        self, states: Tensor, spelt: Sequence[list[int]], context: Context, images: Tensor
    ) -> Tensor:
        lengths = torch.tensor([len(tokens) for tokens in spelt], device=DEVICE)
        order, losses = lengths.argsort(stable=True), []
        whole_reports = int((lengths > MAX_TOKENS // 2).sum())
        sentences, long = order.split([len(order) - whole_reports, whole_reports])
        for rows in (*sentences.split(SENTENCES_AT_ONCE), long):
            if len(rows):
                wanted = padded([spelt[row] for row in rows.tolist()])
                given = torch.nn.functional.pad(wanted[:, :-1], (1, 0)).clamp(min=END)
                logits, _, _ = self.network.step.read(states[rows], given, context, images[rows])
                loss = cross_entropy(logits.flatten(0, 1), wanted.flatten(), reduction="none")
                losses.append(loss.view_as(wanted).sum(dim=1))
        return torch.cat(losses)[order.argsort()]

    @torch.no_grad()
    def export(self, folder: Path, seen: Sequence[Tensor], stamp: Mapping[str, str]) -> None:
        """`seen` is the input of `look` for one image."""
        network = self.network.cpu().eval()
        look, begin, step = (folder / name for name in GRAPHS)
        tokens, probabilities, heatmaps = (values.cpu() for values in seen)
        heads = {"probabilities": probabilities, "heatmaps": heatmaps}
        inputs = {"tokens": tokens, **heads}
        export_onnx(network.look, look, inputs, network.look_outputs, metadata=stamp)

        context = {"memory": network.look(*inputs.values())[0], **heads}
        slot, carry = torch.zeros(1, len(self.features)), torch.zeros(1, network.carry_width)
        inputs = {**context, "slot": slot, "carry": carry}
        described = {
            "slot_features": " ".join(self.features),
            "layout": msgspec.json.encode(network.layout).decode(),
            "runs_free_by": "report" if network.flat else "sentence",
        }
        outputs = ["state", "next", "stop"]
        export_onnx(network.begin, begin, inputs, outputs, metadata={**stamp, **described})

        # The exporter would take an axis of length one for fixed, so the example is two tokens in.
        state, token = network.begin(*inputs.values())[0][[0, 0]], torch.tensor([END, END])
        state = network.step(state, token, *context.values())[1]
        inputs = {"state": state, "token": token, **context}
        varying = {"state": range(state.dim() - 1), "token": [0]}
        outputs = ["logits", "next", "attention"]
        export_onnx(network.step, step, inputs, outputs, varying, metadata=stamp)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)

    def save_like(self, source: Path, folder: Path) -> None:
        """Into the graphs of the drafter that it was loaded from."""
        for part, name in zip(self.network.children(), GRAPHS, strict=True):
            replace_weights(part, source / name, folder / name)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def padded(sentences: Sequence[list[int]]) -> Tensor:
    rows = [torch.tensor(tokens or [PADDING]) for tokens in sentences]
    return pad_sequence(rows, True, PADDING).to(DEVICE)
