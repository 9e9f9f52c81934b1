"""A trained drafter: it proposes wordings for slots, and shows what it attended to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from radassist.drafting.decoding import MAX_TOKENS, beam_search
from radassist.drafting.perception import Percept
from radassist.drafting.runtime import Array, TokenEncoder
from radassist.errors import RadAssistError
from radassist.language.slots import Role, Slot
from radassist.language.tags import TAGS

DRAFTERS = "drafters"
GRAPHS = ("look.onnx", "begin.onnx", "step.onnx")
TOKENIZER = "tokenizer.json"
BEAMS = 5


def drafter_names(model: Path) -> list[str]:
    return sorted(path.parent.name for path in model.glob(f"{DRAFTERS}/*/{TOKENIZER}"))


def slot_features(slot: Slot | None) -> list[str]:
    """Without a slot the drafter runs free, which it does only to be scored."""
    if slot is None:
        return ["free"]
    # A question is about the same place as the statement would be, so it is attended to alike.
    role = Role.ASSERT if slot.role is Role.CONFIRM else slot.role
    parts = {"section": slot.section, "role": role, "topic": slot.topic}
    places = {"side": slot.side, "zone": slot.zone}
    return [*slot.tags, *(f"{name}:{value}" for name, value in (parts | places).items() if value)]


def slot_vector(slot: Slot | None, features: Sequence[str]) -> NDArray[np.float32]:
    held = slot_features(slot)
    return np.array([feature in held for feature in features], dtype=np.float32)


@dataclass(frozen=True)
class Opening:
    """The drafter, about to write one sentence."""

    state: Array
    carry: Array
    """What the next sentence starts from."""
    last: bool
    """The stop decision: this sentence may end its section."""


@dataclass(frozen=True)
class Wording:
    text: str
    regions: NDArray[np.float32]
    tags: dict[str, float]


class Drafter:
    """Three graphs: `look` once an image, `begin` once a sentence, `step` once a token."""

    def __init__(self, folder: Path, encoder: TokenEncoder) -> None:
        self.folder = folder
        self._look, self._begin, self._step = (encoder.load_head(folder / g) for g in GRAPHS)
        self.metadata = self._begin.metadata
        self.features = self.metadata["slot_features"].split()
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # tokenizers raises nothing narrower
            raise RadAssistError(f"Cannot load {folder / TOKENIZER}: {error}") from error

    def look(self, percept: Percept) -> dict[str, Array]:
        seen = {"probabilities": percept.probabilities[None], "heatmaps": percept.attention[None]}
        looked = self._look(tokens=percept.tokens, **seen)
        return seen | dict(zip(self._look.outputs, looked, strict=True))

    def begin(
        self, context: dict[str, Array], slot: Slot | None, before: Opening | None
    ) -> Opening:
        carry = before.carry if before else np.zeros(self._begin.shapes["carry"], np.float32)
        vector = slot_vector(slot, self.features)[None]
        state, carry, stop = self._begin(**context, slot=vector, carry=carry)
        return Opening(state, carry, last=bool(stop[0] > 0))

    def step(
        self, context: dict[str, Array], state: Array, tokens: Array
    ) -> tuple[Array, Array, Array]:
        logits, state, attention = self._step(**context, state=state, token=tokens)
        return logits, state, attention

    def propose(
        self, context: dict[str, Array], openings: Sequence[Opening], longest: int = MAX_TOKENS
    ) -> list[list[Wording]]:
        """Wordings for each opening, the best first."""
        states = np.concatenate([opening.state for opening in openings])
        return [
            [self.spell(hypothesis.tokens, hypothesis.attention) for hypothesis in hypotheses]
            for hypotheses in beam_search(partial(self.step, context), states, BEAMS, longest)
        ]

    def spell(self, tokens: list[int], attention: Array) -> Wording:
        regions, tags = np.split(attention, [-len(TAGS)])
        text = self.tokenizer.decode(tokens).strip()
        return Wording(text, regions, dict(zip(TAGS, tags.tolist(), strict=True)))
