"""Train a model folder from a recipe. Each stage is cached, so a run redoes only what changed."""

import logging
import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from msgspec import structs
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import nn

from radassist.drafting.drafter import DRAFTERS, Drafter
from radassist.drafting.manifest import Manifest, Preprocessing, TagRule, write_manifest
from radassist.drafting.runtime import CHECKSUM_KEY, ENCODER, TokenEncoder
from radassist.errors import RadAssistError
from radassist.learning.collections import read_collection
from radassist.learning.collections.codes import TARGETS
from radassist.learning.collections.lungs import read_lungs
from radassist.learning.drafters.reported import Reported
from radassist.learning.example import Example, Split, frontal
from radassist.learning.export import export_onnx
from radassist.learning.metrics import mean_auroc
from radassist.learning.networks.encoder import Encoder
from radassist.learning.networks.gate import Gate
from radassist.learning.networks.lungs import LungSegmenter
from radassist.learning.networks.tagger import Tagger
from radassist.learning.parallel import by_leader, process_group
from radassist.learning.pixels import read_pixels, stored_size
from radassist.learning.recipe import DrafterRecipe, Recipe
from radassist.learning.stages.cache import run_stage
from radassist.learning.stages.calibration import calibrate, fit_anteroposterior
from radassist.learning.stages.drafter import train_drafter
from radassist.learning.stages.encoder import tune_encoder
from radassist.learning.stages.gate import fit_gate_rule, fit_lateral_weights, train_gate
from radassist.learning.stages.lungs import train_lungs
from radassist.learning.stages.self_critical import train_self_critically
from radassist.learning.stages.tags import train_tagger
from radassist.learning.stages.tokens import (
    Tokens,
    cache_tokens,
    encode,
    run_head,
    ship_encoder,
    take,
)

log = logging.getLogger(__name__)


class Training:
    """Each property is a stage, and runs the stages that it needs. The test split is never read."""

    def __init__(self, recipe: Recipe, data: Path, cache: Path) -> None:
        self.recipe, self.data, self.cache = recipe, data, cache
        self.examples = [
            replace(example, source=source)
            for source, name in enumerate(recipe.data.collections)
            for example in self.sample(read_collection(data / name))
        ]
        self.masked = frontal(self.sample(read_lungs(data / recipe.data.lungs)), "train")
        self.train, self.val = self.detailed("train"), self.detailed("val")
        if not self.train or not self.val:
            raise RadAssistError("Training needs frontal images in both train and val.")

    def sample(self, examples: Sequence[Example]) -> list[Example]:
        kept = []
        for split in ("train", "val"):
            rows = [example for example in examples if example.split == split]
            limit = self.recipe.data.limit or len(rows)
            kept += rows if len(rows) <= limit else random.Random(0).sample(rows, limit)
        return kept

    def detailed(self, split: Split) -> list[Example]:
        """Much smaller images than the input help tune the encoder, but would mislead the heads."""
        examples = frontal(self.examples, split)
        sizes = [stored_size(example) for example in examples]
        enough = 0.6 * min(self.recipe.encoder.size, np.median(sizes[:100]) if sizes else 0)
        return [example for example, size in zip(examples, sizes, strict=True) if size >= enough]

    def stage(self, name: str, inputs: object, make: Callable[[Path], None]) -> Path:
        return run_stage(self.cache, name, self.recipe.seed, inputs, make)

    @cached_property
    def encoder_folder(self) -> Path:
        recipe = self.recipe.encoder

        def make(folder: Path) -> None:
            if recipe.epochs:
                untuned, heads = structs.replace(recipe, epochs=()), self.recipe.heads
                longer = structs.replace(
                    heads, epochs=2 * heads.epochs, learning_rate=2 * heads.learning_rate
                )
                frozen = structs.replace(self.recipe, encoder=untuned, heads=longer)
                head = Training(frozen, self.data, self.cache).tags_file
                tune_encoder(recipe, self.examples, head, folder, self.recipe.seed)
            by_leader(lambda: ship_encoder(self.load_encoder(folder), recipe.size, folder))

        known = [(e.path.name, e.split, e.labels, e.boxes) for e in (*self.examples, *self.masked)]
        return self.stage("encoder", [recipe, known], make)

    def load_encoder(self, folder: Path) -> Encoder:
        encoder = Encoder(self.recipe.encoder.checkpoint)
        if self.recipe.encoder.epochs:
            load_part(encoder, folder, "encoder.")
        return encoder

    @cached_property
    def encoder(self) -> TokenEncoder:
        return TokenEncoder(self.encoder_folder)

    def tokens(self, name: str, examples: Sequence[Example]) -> Tokens:
        """Those of `val` set the thresholds, so they come from the very file that ships."""

        def encoded() -> Iterator[NDArray[np.floating]]:
            squares = (read_pixels(example, self.recipe.encoder.size) for example in examples)
            if name == "val":
                yield from (self.encoder(square)[0] for square in squares)
            else:
                yield from encode(self.load_encoder(self.encoder_folder), squares)

        cached = partial(
            cache_tokens, encoded(), len(examples), self.encoder_folder / f"{name}.npy"
        )
        by_leader(lambda: len(cached()))
        return cached()

    def head(
        self, name: str, inputs: object, train: Callable[[], nn.Module], *outputs: str
    ) -> Path:
        def export(network: nn.Module, folder: Path) -> None:
            tokens = {"tokens": take(self.tokens("val", self.val), [0]).cpu()}
            export_onnx(network, folder / f"{name}.onnx", tokens, outputs, metadata=self.stamp)
            log.info("%s: done", name)

        def make(folder: Path) -> None:
            # The gate caches its own images, and the lung head is too small to share out.
            shared = train() if name == "tags" else None
            by_leader(lambda: export(shared or train(), folder))

        return self.stage(name, [self.stamp, inputs], make) / f"{name}.onnx"

    @property
    def stamp(self) -> dict[str, str]:
        return {CHECKSUM_KEY: self.encoder.checksum}

    @cached_property
    def tags_file(self) -> Path:
        def train() -> Tagger:
            tokens = self.tokens("train", self.train)
            tagger = Tagger(tokens.shape[-1], len(TARGETS), dropout=self.recipe.heads.dropout)
            if self.recipe.encoder.epochs:
                load_part(tagger, self.encoder_folder, "tagger.")
            train_tagger(tagger, self.recipe.heads, self.train, tokens)
            return tagger

        return self.head("tags", self.recipe.heads, train, "logits", "attention")

    @cached_property
    def lungs_file(self) -> Path:
        def train() -> LungSegmenter:
            return train_lungs(self.masked, self.tokens("lungs", self.masked))

        return self.head("lungs", None, train, "lungs")

    @cached_property
    def gate_file(self) -> Path:
        def train() -> Gate:
            return train_gate(
                self.load_encoder(self.encoder_folder),
                [*self.train, *self.masked, *(e for e in self.examples if e.lateral)],
                self.tokens("train", self.train),
                size=self.recipe.encoder.size,
                per_look=self.recipe.heads.gate_images,
                folder=self.encoder_folder,
                seed=self.recipe.seed,
            )

        return self.head("gate", self.recipe.heads.gate_images, train, "logits", "distance")

    @property
    def lateral_weights(self) -> bytes:
        def make(folder: Path) -> None:
            examples = [*self.train, *self.val, *(e for e in self.examples if e.lateral)]
            fitted = partial(
                fit_lateral_weights, examples, self.recipe.encoder.size, self.recipe.seed
            )
            by_leader(lambda: (folder / "weights").write_bytes(fitted()))

        return (self.stage("laterals", self.stamp, make) / "weights").read_bytes()

    def drafter_folder(self, recipe: DrafterRecipe, rules: dict[str, TagRule]) -> Path:
        def make(folder: Path) -> None:
            if recipe.self_critical:
                taught = self.drafter_folder(structs.replace(recipe, self_critical=None), rules)
                start = Drafter(taught, self.encoder)
                train_self_critically(recipe.self_critical, start, self.reported, rules, folder)
            else:
                train_drafter(recipe, self.reported, rules, folder, self.stamp)

        inputs = [self.tags_file.parent.name, recipe, recipe.self_critical and rules]
        return self.stage("drafter", inputs, make)

    @cached_property
    def reported(self) -> Reported:
        return Reported.of(self.train, self.tokens("train", self.train), self.tags_file)

    @process_group()
    def write_model(self, folder: Path) -> Manifest:
        recipe, val = self.recipe, self.tokens("val", self.val)
        logits, attention = run_head(self.tags_file, val)
        (lungs,) = run_head(self.lungs_file, val)
        rules = calibrate(recipe.calibration, self.val, logits, attention, lungs)
        used = Counter((e.collection, e.split) for e in self.examples if not e.lateral)
        manifest = Manifest(
            name=recipe.name,
            checkpoint=recipe.encoder.checkpoint,
            preprocessing=Preprocessing(recipe.encoder.size),
            targets=TARGETS,
            tags=rules,
            anteroposterior_from=fit_anteroposterior(self.val, logits),
            gate=fit_gate_rule(run_head(self.gate_file, val)[1], self.lateral_weights),
            drafter=next(iter(recipe.drafters)),
            data={name: {s: used[name, s] for s in ("train", "val")} for name, _ in used},
            scores={"val_mean_auroc": mean_auroc(self.val, logits)},
        )
        log.info("validation: %s", manifest.scores)
        drafters = {name: self.drafter_folder(own, rules) for name, own in recipe.drafters.items()}
        by_leader(partial(self.copy_parts, folder, manifest, drafters))
        return manifest

    def copy_parts(self, folder: Path, manifest: Manifest, drafters: dict[str, Path]) -> None:
        skipped = shutil.ignore_patterns("done")
        for name, stage in drafters.items():
            shutil.copytree(stage, folder / DRAFTERS / name, ignore=skipped, dirs_exist_ok=True)
        for file in (
            self.encoder_folder / ENCODER,
            self.tags_file,
            self.lungs_file,
            self.gate_file,
        ):
            shutil.copy(file, folder)
        write_manifest(folder, manifest)


def load_part(module: nn.Module, folder: Path, prefix: str) -> None:
    weights = load_file(folder / "classifier.safetensors")
    module.load_state_dict(
        {k.removeprefix(prefix): w for k, w in weights.items() if k.startswith(prefix)}
    )
