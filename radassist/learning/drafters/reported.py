"""The training images that have a report, and what the encoder and the tag head make of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radassist.drafting.manifest import TagRule
from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.learning.drafters.scripts import Script, planned_script
from radassist.learning.example import Example
from radassist.learning.optimising import DEVICE
from radassist.learning.stages.tokens import Tokens, run_head, take


@dataclass(frozen=True)
class Reported:
    examples: list[Example]
    planned: list[Script]
    tokens: Tokens
    token_rows: list[int]
    logits: NDArray[np.float32]
    heatmaps: NDArray[np.float32]

    @classmethod
    def of(cls, examples: Sequence[Example], tokens: Tokens, tag_head: Path) -> Self:
        scripts = {row: own for row, e in enumerate(examples) if (own := planned_script(e))}
        if not scripts:
            raise RadAssistError("The drafter needs a collection with reports, such as Open-i.")
        logits, heatmaps = run_head(tag_head, (tokens[row] for row in scripts))
        return cls(
            examples=[examples[row] for row in scripts],
            planned=list(scripts.values()),
            tokens=tokens,
            token_rows=list(scripts),
            logits=logits[:, : len(TAGS)],
            heatmaps=heatmaps[:, : len(TAGS)],
        )

    def probabilities(self, row: int, rules: Mapping[str, TagRule]) -> list[float]:
        return [r.probability(z) for r, z in zip(rules.values(), self.logits[row], strict=True)]

    def seen(
        self, rows: Sequence[int], rules: Mapping[str, TagRule]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """What a drafter's `look` takes."""
        return (
            take(self.tokens, [self.token_rows[row] for row in rows]),
            torch.tensor([self.probabilities(row, rules) for row in rows], device=DEVICE),
            torch.from_numpy(self.heatmaps[list(rows)]).to(DEVICE),
        )
