"""Self-critical sequence training (Rennie et al. 2017).

The drafter writes each report by chance and greedily, and learns from the first by how much more
it earned than the second. It does so running free, and under the plan that the app would give it.
"""

from collections.abc import Mapping
from pathlib import Path

from torch import Tensor

from radassist.drafting.drafter import Drafter
from radassist.drafting.manifest import TagRule
from radassist.language.plan import plan_report
from radassist.language.slots import Assessment, Section
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.drafters.reported import Reported
from radassist.learning.drafters.rewards import Judge
from radassist.learning.drafters.rollout import Plan, free_plan, roll_out
from radassist.learning.networks.drafters.parts import Context
from radassist.learning.optimising import fit
from radassist.learning.parallel import by_leader
from radassist.learning.recipe import RewardRecipe
from radassist.learning.stages.drafter import taught_loss

TAUGHT_WEIGHT = 0.1
"""Enough of the word-by-word loss to keep the drafter's English, and its rarer sentences."""


def train_self_critically(
    recipe: RewardRecipe,
    start: Drafter,
    reported: Reported,
    rules: Mapping[str, TagRule],
    folder: Path,
) -> None:
    pupil = Pupil.of(start)
    judge = Judge(recipe, pupil, reported.examples)
    judged = [row for row, example in enumerate(reported.examples) if example.findings]

    def findings_plan(row: int) -> Plan:
        held = zip(rules.items(), reported.probabilities(row, rules), strict=True)
        slots = plan_report([Assessment(tag=tag, state=rule.state(p)) for (tag, rule), p in held])
        return [slot for slot in slots if slot.section is Section.FINDINGS]

    def loss_of(batch: list[int]) -> Tensor:
        rows = [judged[n] for n in batch]
        seen, free = reported.seen(rows, rules), free_plan(pupil)
        plans = [(n, p) for n, row in enumerate(rows) for p in (findings_plan(row), free) if p]
        examples = [reported.examples[rows[n]] for n, _ in plans]
        context = Context(pupil.network.look(*seen)[0], *seen[1:])
        drawn, best = (roll_out(pupil, context, plans, greedy=g) for g in (False, True))
        scripts = [(n, script) for (n, _), script in zip(plans, drawn, strict=True)]
        surprise, tokens = pupil.surprise(context, scripts)
        taught = taught_loss(pupil, context, reported, rows)
        gain = judge.rewards(drawn, examples) - judge.rewards(best, examples)
        judge.learn(drawn, examples)
        # On one scale, so that the weights of a recipe's rewards matter only beside each other.
        gain = (gain - gain.mean()) / (gain.std(correction=0) + 1e-6)
        return (gain * surprise).sum() / max(1, tokens) + TAUGHT_WEIGHT * taught

    # Without dropout, the drafter that is scored is the one that wrote.
    parameters = pupil.network.eval().parameters()
    fit(parameters, loss_of, len(judged), epochs=recipe.epochs, learning_rate=recipe.learning_rate)
    by_leader(lambda: pupil.save_like(start.folder, folder))
