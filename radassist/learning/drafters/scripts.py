"""Reports in the form that a drafter learns from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from radassist.drafting.decoding import END, MAX_REPORT_TOKENS, MAX_TOKENS
from radassist.language.cleaning import free_sentences, training_sentences
from radassist.language.plan import slot_order
from radassist.language.slots import Section, Slot
from radassist.language.wording import plain_sentence
from radassist.learning.example import Example

MIN_TEMPLATE_STUDIES = 5


@dataclass(frozen=True)
class Line:
    slot: Slot | None
    """None where the drafter runs free, without a plan."""
    text: str
    """If empty, the line holds its place in the report and teaches no words."""
    last: bool
    """Of its section."""


Script = Sequence[Line]


def planned_script(example: Example) -> Script:
    """Only sentences that a draft could hold, in the order of the plan."""
    pairs = training_sentences(example.findings, Section.FINDINGS)
    pairs += training_sentences(example.impression, Section.IMPRESSION)
    pairs = sorted(dict(pairs).items(), key=lambda pair: slot_order(pair[0]))
    ends = {slot.section: slot for slot, _ in pairs}.values()
    return [Line(slot, text, slot in ends) for slot, text in pairs]


def free_script(example: Example, *, flat: bool) -> Script:
    """The Findings as their author wrote them. A `flat` drafter takes them as one line."""
    texts = free_sentences(example.findings)
    texts = [" ".join(texts)] if flat and texts else texts
    return [Line(None, text, place == len(texts)) for place, text in enumerate(texts, start=1)]


def token_limit(slot: Slot | None, *, flat: bool) -> int:
    return MAX_REPORT_TOKENS if flat and slot is None else MAX_TOKENS


def spell(line: Line, tokenizer: Tokenizer, *, flat: bool) -> list[int]:
    """The tokens that a drafter is taught and scored on, with their end."""
    tokens = tokenizer.encode(line.text).ids[: token_limit(line.slot, flat=flat) - 1]
    return [*tokens, END] if tokens else []


def written_templates(scripts: Iterable[Script]) -> list[str]:
    """The project's own sentence for each kind of slot."""
    slots = {line.slot for script in scripts for line in script if line.slot}
    return sorted({plain_sentence(replace(slot, side=None, zone=None)) for slot in slots})


def mined_templates(examples: Iterable[Example]) -> list[str]:
    """The data set's own common sentences. A model that holds them is not for sharing."""
    studies = {(e.collection, e.study): free_sentences(e.findings) for e in examples}
    counts = Counter(text for texts in studies.values() for text in set(texts))
    return sorted(text for text, count in counts.items() if count >= MIN_TEMPLATE_STUDIES)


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
