"""Score drafted Findings sections: first by the findings that they state, then by their words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from radassist.drafting.draft import Sentence
from radassist.drafting.model import Model
from radassist.language.cleaning import UNSEEN
from radassist.language.labeller import label_sentence
from radassist.language.sentences import split_sentences
from radassist.language.tags import TAGS
from radassist.learning.evaluation.writings import (
    Writing,
    read_published,
    reported_studies,
    write_all,
)
from radassist.learning.example import Example
from radassist.learning.metrics import MIN_POSITIVES
from radassist.learning.text_metrics import ORDERS, Cider, Words, bleu, rouge_l, words_of

TextScores = dict[str, float | None]


def stated_tags(text: str) -> set[str]:
    return {tag for sentence in split_sentences(text) for tag in label_sentence(sentence).asserted}


def is_faulty(sentences: Sequence[str]) -> bool:
    """It holds a redaction or a comparison, repeats a sentence, or denies what it raises."""
    readings = [label_sentence(sentence) for sentence in sentences]
    raised = {tag for reading in readings for tag in reading.asserted | reading.uncertain}
    return (
        any(UNSEEN.search(sentence.lower()) for sentence in sentences)
        or len(set(sentences)) < len(sentences)
        or any(reading.denied & raised for reading in readings)
    )


def plain_share(drafts: Sequence[Sequence[Sentence]]) -> float | None:
    """Of the abnormal sentences that were the drafter's to word."""
    plain = [s.plain for draft in drafts for s in draft if s.abnormal and not s.slot.fixed]
    return float(np.mean(plain)) if plain else None


def score_text(writing: Writing, examples: Sequence[Example]) -> TextScores:
    """Findings are held to the collection's own labels, and words to its Findings section."""
    truth = np.array([[e.labels.get(tag) == 1 for tag in TAGS] for e in examples])
    stated = np.array([[tag in own for tag in TAGS] for own in map(stated_tags, writing.texts)])
    hits, both = (truth & stated).sum(axis=0), truth.sum(axis=0) + stated.sum(axis=0)
    ranked = truth.sum(axis=0) >= MIN_POSITIVES
    drafted, wanted = list(map(words_of, writing.texts)), [words_of(e.findings) for e in examples]

    def mean(measure: Callable[[Words, Words], float]) -> float:
        return float(np.mean(list(map(measure, drafted, wanted))))

    whole = [[s.text for s in draft] for draft in writing.drafts]
    return {
        "Macro F1": float(np.mean(2 * hits[ranked] / both[ranked])) if ranked.any() else None,
        "Micro F1": float(2 * hits.sum() / max(1, both.sum())),
        "CHAIR": float(1 - hits.sum() / stated.sum()) if stated.any() else None,
        **{f"BLEU-{order}": bleu(drafted, wanted, order) for order in ORDERS},
        "ROUGE-L": mean(rouge_l),
        "CIDEr": mean(Cider(wanted)),
        "Perplexity": writing.perplexity,
        "Distinct": len(set(writing.texts)),
        "Words to change": mean(Levenshtein.distance),
        "Faulty": sum(map(is_faulty, whole or map(split_sentences, writing.texts))),
        "Plain": plain_share(writing.drafts),
    }


def compare_drafters(
    model: Model, examples: Sequence[Example], published: Path | None
) -> dict[str, TextScores]:
    studies = reported_studies(examples)
    others = {published.stem: read_published(published, studies)} if published else {}
    firsts = [images[0] for images in studies]
    writings = write_all(model, studies) | others
    return {name: score_text(writing, firsts) for name, writing in writings.items()}


def text_table(scores: Mapping[str, TextScores]) -> Iterator[str]:
    def cell(value: float | None) -> str:
        if value is None or isinstance(value, int):
            return "" if value is None else str(value)
        return f"{value:.3f}" if value <= 1 else f"{value:.3g}"

    columns = next(iter(scores.values()))
    yield f"| Drafter | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for name, own in scores.items():
        yield f"| {name} | {' | '.join(map(cell, own.values()))} |"
