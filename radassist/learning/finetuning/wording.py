"""Learn a site's wording: whole sentences, which any drafter can use as they are."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from radassist.drafting.phrasebook.book import Phrase, Phrasebook
from radassist.drafting.phrasebook.vetting import Unfit, vet
from radassist.language.labeller import normalise
from radassist.language.slots import Section
from radassist.learning.finetuning.messages import Refusal
from radassist.records.corrections.cases import TrainingCase
from radassist.reporting.corrections import Fate

MIN_PATIENTS = 5
KEPT_WEIGHT = 0.25
"""Of a drafted sentence that the reader left, beside one that they wrote."""
ROUTINE_SHARE = 1 / 3

Key = tuple[Section, str]


def gather_phrases(cases: Sequence[TrainingCase]) -> tuple[Phrasebook, list[Refusal]]:
    """The sentences that enough patients have, the most used first. A patient counts once."""
    weights: dict[Key, dict[str, float]] = defaultdict(dict)
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    for case in cases:
        for sentence in case.sentences:
            key = sentence.section, normalise(sentence.text)
            weight = KEPT_WEIGHT if sentence.fate is Fate.KEPT else 1
            weights[key][case.patient] = max(weight, weights[key].get(case.patient, 0))
            spellings[key][" ".join(sentence.text.split()).rstrip(" .") + "."] += 1
    patients = len({case.patient for case in cases})
    common = [key for key, users in weights.items() if len(users) >= MIN_PATIENTS]
    phrases, refused = [], []
    for key in sorted(common, key=lambda key: (-sum(weights[key].values()), key)):
        ((text, _),) = spellings[key].most_common(1)
        try:
            vet(text, key[0])
        except Unfit as unfit:
            refused.append(Refusal(text, str(unfit)))
        else:
            phrases.append(Phrase(text, key[0], len(weights[key]) >= ROUTINE_SHARE * patients))
    return Phrasebook(phrases), refused
