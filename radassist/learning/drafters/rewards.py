"""What self-critical training rewards in a drafted Findings section."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import softplus

from radassist.language.check import fits
from radassist.language.cleaning import free_sentences
from radassist.language.labeller import label_sentence
from radassist.language.sentences import split_sentences
from radassist.language.tags import TAGS
from radassist.language.wording import plain_sentence
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.drafters.scripts import Script
from radassist.learning.example import Example
from radassist.learning.networks.critics import Critics, Spelt
from radassist.learning.optimising import DEVICE
from radassist.learning.recipe import RewardRecipe
from radassist.learning.text_metrics import Cider, words_of

FALSE_FINDING = 0.4
"""Its cost beside a true one's gain: a finding is worth stating from a probability of 0.29."""


def sentences_of(script: Script) -> list[str]:
    """A sentence that fails the check earns nothing."""
    sentences = []
    for line in script:
        if line.slot is None:
            sentences += split_sentences(line.text)
        elif line.slot.fixed:
            sentences.append(plain_sentence(line.slot))
        elif fits(line.text, line.slot):
            sentences.append(line.text)
    return sentences


def agreement(sentences: Sequence[str], example: Example) -> float:
    stated = {tag for sentence in sentences for tag in label_sentence(sentence).asserted}
    truth = {tag for tag in TAGS if example.labels.get(tag) == 1}
    return len(stated & truth) - FALSE_FINDING * len(stated - truth)


class Judge:
    def __init__(self, recipe: RewardRecipe, pupil: Pupil, examples: Sequence[Example]) -> None:
        self.recipe, self.tokenizer = recipe, pupil.tokenizer
        self.cider = Cider([words_of(example.findings) for example in examples])
        self.critics = Critics(self.tokenizer.get_vocab_size()).to(DEVICE)
        self.optimiser = torch.optim.Adam(self.critics.parameters(), 5e-3)

    def rewards(self, scripts: Sequence[Script], examples: Sequence[Example]) -> Tensor:
        recipe, drafts = self.recipe, [sentences_of(script) for script in scripts]
        rewards = torch.tensor(
            [
                recipe.findings * agreement(draft, example)
                + recipe.cider * self.cider(words_of(" ".join(draft)), words_of(example.findings))
                for draft, example in zip(drafts, examples, strict=True)
            ],
            device=DEVICE,
        )
        if recipe.sentence_critic or recipe.order_critic:
            with torch.no_grad():
                plausible, ordered = self.critics([self._spell(draft) for draft in drafts])
            rewards += recipe.sentence_critic * plausible.sigmoid()
            rewards += recipe.order_critic * ordered.sigmoid()
        return rewards

    def learn(self, scripts: Sequence[Script], examples: Sequence[Example]) -> None:
        """One step for the critics, on real reports against drafted and shuffled ones."""
        if not (self.recipe.sentence_critic or self.recipe.order_critic):
            return
        real = [self._spell(free_sentences(example.findings)) for example in examples]
        drafted = [self._spell(sentences_of(script)) for script in scripts]
        shuffled = [random.Random(n).sample(own, len(own)) for n, own in enumerate(real)]
        sizes = [len(real), len(drafted), len(real)]
        plausible, ordered = (s.split(sizes) for s in self.critics([*real, *drafted, *shuffled]))
        loss = softplus(-plausible[0]).mean() + softplus(plausible[1]).mean()
        loss = loss + softplus(-ordered[0]).mean() + softplus(torch.cat(ordered[1:])).mean()
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        self.optimiser.step()

    def _spell(self, sentences: Sequence[str]) -> Spelt:
        return [self.tokenizer.encode(text).ids for text in sentences or ["."]]
