"""Train a drafter on cleaned reports, and export it."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from radassist.drafting.decoding import END, MAX_TOKENS
from radassist.drafting.drafter import GRAPHS, TOKENIZER, Drafter, slot_features, slot_vector
from radassist.errors import RadAssistError
from radassist.language.cleaning import training_sentences
from radassist.language.plan import slot_order
from radassist.language.slots import Section, Slot
from radassist.language.tags import TAGS
from radassist.learning.example import Example
from radassist.learning.export import export_onnx, import_weights, read_weights, replace_weights
from radassist.learning.networks.coattention import CoAttentionDrafter
from radassist.learning.optimising import DEVICE, fit
from radassist.learning.recipe import DrafterRecipe
from radassist.learning.stages.tokens import Tokens, take

log = logging.getLogger(__name__)

Report = list[tuple[Slot, str]]
PADDING = -100


@dataclass(frozen=True)
class Seen:
    """What the encoder and the tag head make of each image."""

    tokens: Tokens
    probabilities: NDArray[np.float32]
    heatmaps: NDArray[np.float32]

    def take(self, rows: Sequence[int]) -> tuple[Tensor, Tensor, Tensor]:
        probabilities, heatmaps = (
            torch.from_numpy(values[list(rows)]).to(DEVICE)
            for values in (self.probabilities, self.heatmaps)
        )
        return take(self.tokens, rows), probabilities, heatmaps


def clean_report(example: Example) -> Report:
    """Only sentences that a draft could hold, in the order of the plan."""
    pairs = training_sentences(example.findings, Section.FINDINGS)
    pairs += training_sentences(example.impression, Section.IMPRESSION)
    return sorted(dict(pairs).items(), key=lambda pair: slot_order(pair[0]))


def train_tokenizer(sentences: Sequence[str], size: int) -> Tokenizer:
    """Byte-level, so that it can spell any word."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=["<end>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(sentences, trainer)
    return tokenizer


class DrafterTraining:
    def __init__(self, recipe: DrafterRecipe, examples: Sequence[Example], seen: Seen) -> None:
        self.recipe, self.seen = recipe, seen
        cleaned = {row: clean_report(example) for row, example in enumerate(examples)}
        self.reports = {row: report for row, report in cleaned.items() if report}
        pairs = [pair for report in self.reports.values() for pair in report]
        if not pairs:
            raise RadAssistError("The drafter needs a collection with reports, such as Open-i.")
        found = {feature for slot, _ in pairs for feature in slot_features(slot)}
        self.features = [*TAGS, *sorted(found - set(TAGS))]
        self.tokenizer = train_tokenizer([text for _, text in pairs], recipe.vocabulary)
        self.network = CoAttentionDrafter(
            recipe, seen.tokens.shape[1:], len(self.features), self.tokenizer.get_vocab_size()
        ).to(DEVICE)
        log.info(
            "the drafter learns from %d sentences of %d reports", len(pairs), len(self.reports)
        )

    def train(self) -> None:
        rows = list(self.reports)
        fit(
            self.network.train().parameters(),
            lambda batch: self.loss([rows[n] for n in batch]),
            len(rows),
            epochs=self.recipe.epochs,
            learning_rate=self.recipe.learning_rate,
        )

    def loss(self, rows: list[int]) -> Tensor:
        # Longest first, so that the reports still going are always the first rows of the batch.
        rows = sorted(rows, key=lambda row: -len(self.reports[row]))
        reports = [self.reports[row] for row in rows]
        tokens, probabilities, heatmaps = self.seen.take(rows)
        memory = self.network.look(tokens, probabilities)
        carry = memory.new_zeros(len(rows), self.network.carry_width)
        states, stops, ends, texts = [], [], [], []
        for place in range(len(reports[0])):
            going = [report for report in reports if len(report) > place]
            vectors = np.stack([slot_vector(report[place][0], self.features) for report in going])
            inputs = (memory, probabilities, heatmaps, torch.from_numpy(vectors).to(DEVICE), carry)
            state, carry, stop = self.network.begin(*(values[: len(going)] for values in inputs))
            states.append(state)
            stops.append(stop)
            ends += [ends_section(report, place) for report in going]
            texts += [report[place][1] for report in going]
        stop_loss = binary_cross_entropy_with_logits(torch.cat(stops), memory.new_tensor(ends))
        return self.word_loss(torch.cat(states), texts) + 0.3 * stop_loss

    def word_loss(self, state: Tensor, texts: list[str]) -> Tensor:
        """An empty text holds its sentence's place in the report, and teaches no words."""
        encoded = (self.tokenizer.encode(text).ids[: MAX_TOKENS - 1] for text in texts)
        spelt = [[*ids, END] if ids else [] for ids in encoded]
        rows = [torch.tensor(ids, dtype=torch.long) for ids in spelt]
        wanted = pad_sequence(rows, True, PADDING).to(DEVICE)
        token, total = wanted.new_full((len(texts),), END), state.new_zeros(())
        for place in range(wanted.shape[1]):
            going = wanted[:, place] != PADDING
            wanted = wanted[going]
            logits, state, _ = self.network.step(state[going], token[going])
            token = wanted[:, place]
            total = total + cross_entropy(logits, token, reduction="sum")
        return total / max(1, sum(map(len, spelt)))

    @torch.no_grad()
    def export(self, folder: Path, metadata: Mapping[str, str]) -> None:
        network = self.network.cpu().eval()
        tokens, probabilities, heatmaps = (values.cpu() for values in self.seen.take([0]))
        look, begin, step = (folder / name for name in GRAPHS)
        inputs = {"tokens": tokens, "probabilities": probabilities}
        export_onnx(network.look, look, inputs, ["memory"], metadata=metadata)
        inputs = {
            "memory": network.look(tokens, probabilities),
            "probabilities": probabilities,
            "heatmaps": heatmaps,
            "slot": torch.zeros(1, len(self.features)),
            "carry": torch.zeros(1, network.carry_width),
        }
        described = {**metadata, "slot_features": " ".join(self.features)}
        export_onnx(network.begin, begin, inputs, ["state", "next", "stop"], metadata=described)
        state = network.begin(*inputs.values())[0]
        inputs = {"state": state.repeat(2, 1), "token": torch.tensor([END, END])}
        outputs, rows = ["logits", "next", "attention"], {"state": [0], "token": [0]}
        export_onnx(network.step, step, inputs, outputs, rows, metadata=metadata)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)


class DrafterTuning(DrafterTraining):
    """The same training, from a drafter's own weights and vocabulary."""

    def __init__(
        self,
        recipe: DrafterRecipe,
        examples: Sequence[Example],
        seen: Seen,
        drafter: Drafter,
        min_patients: int,
    ) -> None:
        """No words are learned from a sentence that fewer than `min_patients` have."""
        self.seen, self.start = seen, drafter.folder
        self.features, self.tokenizer = drafter.features, drafter.tokenizer
        cleaned, patients = [clean_report(example) for example in examples], defaultdict(set)
        for example, report in zip(examples, cleaned, strict=True):
            for _, text in report:
                patients[text].add(example.patient)
        self.reports = {
            row: [(slot, text * (len(patients[text]) >= min_patients)) for slot, text in report]
            for row, report in enumerate(cleaned)
            if report
        }
        weights = read_weights(self.start / GRAPHS[-1])
        vocabulary, width = weights["embed.weight"].shape
        self.recipe = replace(recipe, width=width, hidden=weights["cell.weight_hh"].shape[1])
        shape = seen.tokens.shape[1:]
        self.network = CoAttentionDrafter(self.recipe, shape, len(self.features), vocabulary)
        for part, name in zip(self.network.children(), GRAPHS, strict=True):
            import_weights(part, self.start / name)
        self.network.to(DEVICE)

    def save(self, folder: Path) -> None:
        for part, name in zip(self.network.children(), GRAPHS, strict=True):
            replace_weights(part, self.start / name, folder / name)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def ends_section(report: Report, place: int) -> float:
    return float(
        place + 1 == len(report) or report[place + 1][0].section != report[place][0].section
    )
