"""Tune the whole encoder on the tags, from small images up to the full size."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from radassist.learning.augmentation import augment
from radassist.learning.collections.codes import TARGETS
from radassist.learning.example import Example, frontal
from radassist.learning.export import import_weights
from radassist.learning.metrics import mean_auroc
from radassist.learning.networks.encoder import Encoder
from radassist.learning.networks.tagger import Tagger
from radassist.learning.optimising import DEVICE, descend, mixed_precision
from radassist.learning.parallel import by_leader, start_alike
from radassist.learning.pixels import read_pixels, stored_size
from radassist.learning.recipe import EncoderRecipe
from radassist.learning.targets import (
    box_loss,
    box_masks,
    label_loss,
    label_matrix,
    prevalence_logits,
)

log = logging.getLogger(__name__)


class Classifier(nn.Module):
    def __init__(self, recipe: EncoderRecipe, bias: Tensor) -> None:
        super().__init__()
        self.encoder = Encoder(recipe.checkpoint, recipe.drop_path)
        self.tagger = Tagger(self.encoder.width, len(TARGETS))
        self.bias = nn.Parameter(bias)

    def forward(self, grey: Tensor) -> tuple[Tensor, Tensor]:
        with mixed_precision():
            logits, attention = self.tagger(self.encoder(grey))
        return logits, attention


def tune_encoder(
    recipe: EncoderRecipe, examples: Sequence[Example], head: Path, folder: Path, seed: int
) -> None:
    """Write `classifier.safetensors`. An interrupted run resumes from its last whole epoch.

    `head` was trained on the frozen encoder: an untrained one would first spoil its features.
    """
    train, val = frontal(examples, "train"), frontal(examples, "val")
    source_of = torch.tensor([example.source for example in train])
    labels, sizes = label_matrix(train), np.array([stored_size(example) for example in train])

    torch.manual_seed(seed)
    model = Classifier(recipe, prevalence_logits(labels, source_of)).to(DEVICE)
    import_weights(model.tagger, head)
    start = {name: weight.clone() for name, weight in model.state_dict().items()}
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.995))
    optimiser = torch.optim.AdamW(parameter_groups(model, recipe), fused=True)
    resumable: dict[str, nn.Module | torch.optim.Optimizer]
    resumable = {"model": model, "average": average, "optimiser": optimiser}
    checkpoint, done = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        done = saved["done"]
        for name, part in resumable.items():
            part.load_state_dict(saved[name])

    patch = model.encoder.patch

    def loss_of(side: int, rows: list[int]) -> Tensor:
        batch = [train[row] for row in rows]
        grey, masks = augment(load(batch, side), box_masks(batch, side // patch).to(DEVICE))
        logits, attention = model(grey)
        loss = label_loss(logits + model.bias[source_of[rows]], batch)
        return loss + box_loss(attention, masks)

    def finish_epoch(number: int, size: int) -> None:
        scores = mean_auroc(val, predict(average, val, size))
        log.info("encoder epoch %d at %d px: val AUROC %s", number, size, scores)
        state = {name: part.state_dict() for name, part in resumable.items()}
        torch.save(state | {"done": number}, folder / "checkpoint.partial")
        (folder / "checkpoint.partial").replace(checkpoint)

    for epoch in range(done, len(recipe.epochs)):
        torch.manual_seed(seed + epoch)
        start_alike(list(model.parameters()))
        size = round(recipe.size * recipe.epochs[epoch] / patch) * patch
        # Enlarging a small image costs time and shows nothing new.
        sides = np.minimum(sizes // patch * patch, size)
        batches = by_leader(partial(batches_by_size, sides, recipe.batch))
        model.train()
        losses = []
        for step, (side, rows) in enumerate(batches):
            progress = (epoch + step / len(batches)) / len(recipe.epochs)
            loss = descend(optimiser, partial(loss_of, side), rows, progress)
            average.update_parameters(model)
            losses.append(loss.item())
            if step % 100 == 99:
                log.info("step %d of %d: loss %.3f", step + 1, len(batches), np.mean(losses[-100:]))
        by_leader(partial(finish_epoch, epoch + 1, size))
    tuned = average.module.state_dict()
    kept = {name: weight.lerp(tuned[name], recipe.change_kept) for name, weight in start.items()}
    by_leader(lambda: save_file(kept, folder / "classifier.safetensors"))


def parameter_groups(model: Classifier, recipe: EncoderRecipe) -> list[dict[str, object]]:
    """Lower blocks learn more slowly: they hold what is true of any image."""
    vit = model.encoder.vit
    groups: list[dict[str, object]] = [
        {"params": [*model.tagger.parameters(), model.bias], "lr": 5e-4, "weight_decay": 0.01}
    ]
    for depth, part in enumerate(reversed([vit.embeddings, *vit.encoder.layer])):
        rate = recipe.learning_rate * recipe.layer_decay**depth
        groups.append({"params": list(part.parameters()), "lr": rate, "weight_decay": 0.01})
    return groups


def batches_by_size(sizes: np.ndarray, batch: int) -> list[tuple[int, list[int]]]:
    """Shuffled batches of row numbers, each of one image size."""
    order = torch.randperm(len(sizes)).numpy()
    batches = []
    for size in np.unique(sizes):
        rows = order[sizes[order] == size].tolist()
        batches += [(int(size), rows[at : at + batch]) for at in range(0, len(rows), batch)]
    return [batches[n] for n in torch.randperm(len(batches))]


def load(examples: Sequence[Example], size: int) -> Tensor:
    return torch.from_numpy(np.stack([read_pixels(e, size) for e in examples])).to(DEVICE) / 255


@torch.no_grad()
def predict(model: nn.Module, examples: Sequence[Example], size: int) -> np.ndarray:
    model.eval()
    logits = [model(load(examples[at : at + 8], size))[0] for at in range(0, len(examples), 8)]
    return torch.cat(logits).cpu().numpy()
