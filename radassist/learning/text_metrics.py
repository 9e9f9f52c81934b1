"""How like its reference a report's words are."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq
from sacrebleu.metrics import BLEU

Words = Sequence[str]
Grams = dict[tuple[str, ...], float]

ORDERS = (1, 2, 3, 4)


def words_of(text: str) -> list[str]:
    """As the literature on Open-i counts them: a sentence's end is a word, other marks are not."""
    return re.findall(
        r"[\w-]+|\.", re.sub(r"(?<=\d)\.(?=\d)|[/']", "", text.lower().replace("?", "."))
    )


def bleu(drafts: Sequence[Words], references: Sequence[Words], order: int) -> float:
    scorer = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order, force=True)
    drafted, wanted = ([" ".join(words) for words in texts] for texts in (drafts, references))
    return float(scorer.corpus_score(drafted, [wanted]).score) / 100


def rouge_l(draft: Words, reference: Words) -> float:
    """The F-measure of the longest common subsequence, with the usual beta of 1.2 (Lin 2004)."""
    beta_squared = 1.2**2
    weighted_length = len(draft) + beta_squared * len(reference)
    return (1 + beta_squared) * LCSseq.similarity(draft, reference) / weighted_length


def grams_of(words: Words, order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


class Cider:
    """CIDEr-D (Vedantam et al. 2015), with the rarity of an n-gram counted in `corpus`."""

    def __init__(self, corpus: Sequence[Words]) -> None:
        self.size = len(corpus)
        self.reports_with = Counter(
            g for words in corpus for n in ORDERS for g in grams_of(words, n)
        )

    def __call__(self, draft: Words, reference: Words) -> float:
        total = 0.0
        for order in ORDERS:
            drafted, wanted = self._weigh(draft, order), self._weigh(reference, order)
            shared = sum(min(drafted[g], wanted[g]) * wanted[g] for g in drafted.keys() & wanted)
            if shared:
                total += shared / math.hypot(*drafted.values()) / math.hypot(*wanted.values())
        return 10 * total / len(ORDERS) * math.exp(-((len(draft) - len(reference)) ** 2) / 72)

    def _weigh(self, words: Words, order: int) -> Grams:
        return {
            gram: count * math.log(self.size / (self.reports_with[gram] or 1))
            for gram, count in grams_of(words, order).items()
        }
