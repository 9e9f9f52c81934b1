from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from radassist.drafting.manifest import TagRule
from radassist.language.tags import TAGS
from radassist.learning.finetuning.evidence import Use, use_of
from radassist.learning.finetuning.findings import soft_targets
from radassist.learning.finetuning.judging_findings import (
    Performance,
    beats_chance,
    judge_findings,
    worse_sided,
)
from radassist.learning.finetuning.sight import Sighting
from radassist.learning.finetuning.thresholds import adopt, carry_over
from radassist.learning.finetuning.wording import gather_phrases
from radassist.records.corrections.changes import Basis
from tests.learning.site_reports import EFFUSION, OWN, case_of

COLUMN = list(TAGS).index("pleural_effusion")
ACTIVE = Performance(np.empty(0), 30, 0.8, 2, Counter(), Counter(atelectasis=1))
RULE = TagRule(scale=1, offset=-2, checked=True, absent_below=0.05, present_from=0.3)


def learned(cases):
    return [phrase.text for phrase in gather_phrases(cases)[0].phrases]


def test_wording_needs_five_patients_however_many_reports():
    assert learned([case_of(n, OWN, patient=f"p{n % 4}") for n in range(40)]) == []
    assert learned([case_of(n, OWN) for n in range(5)]) == [OWN]


def test_spellings_of_one_sentence_count_together():
    texts = [OWN, OWN, OWN.upper(), OWN.rstrip("."), OWN.replace(" ", "  ")]
    assert learned([case_of(n, text) for n, text in enumerate(texts)]) == [OWN]


def test_written_sentence_outranks_one_that_more_readers_left_in_the_draft():
    left = [case_of(n, "No pleural effusion.", basis=Basis.ACCEPTED) for n in range(15)]
    assert learned([*left, *(case_of(n, OWN) for n in range(15, 21))])[0] == OWN


def test_correction_outweighs_untouched_draft_and_silence_is_not_a_denial():
    cases = [case_of(0, OWN, basis=basis) for basis in (Basis.CORRECTED, Basis.ACCEPTED)]
    cases += [case_of(0, "Heart size is normal."), *[case_of(0, EFFUSION)] * 200]
    sightings = [Sighting(case, case.images[0], False, Path()) for case in cases]
    targets, _ = soft_targets(sightings, np.zeros((len(cases), len(TAGS))))
    corrected, accepted, unmentioned, present = targets[:4, COLUMN]
    assert 0 < corrected < unmentioned < accepted < present


def test_patients_are_held_out_by_a_fixed_hash():
    uses = [use_of(f"patient-{number}") for number in range(2000)]
    assert [n for n in range(12) if uses[n] is Use.HELD_OUT] == [3]
    assert uses.count(Use.HELD_OUT) == pytest.approx(500, abs=60)


@pytest.mark.parametrize("seed", range(5))
def test_scores_beat_chance_only_beside_their_own_reports(seed):
    random = np.random.default_rng(seed)
    cases = [case_of(n, EFFUSION if n % 4 == 0 else OWN) for n in range(120)]
    scores = random.normal(size=(120, len(TAGS)))
    scores[::4, COLUMN] += 1.5
    assert beats_chance(cases, scores)
    assert not beats_chance(cases, random.permutation(scores))


@pytest.mark.parametrize("worse", [{"auroc": 0.79}, {"missed": 3}, {"reported": 9}])
def test_findings_must_be_no_worse_by_every_measure(worse):
    assert judge_findings(ACTIVE, ACTIVE).passed
    assert not judge_findings(replace(ACTIVE, **{"auroc": 0.9} | worse), ACTIVE).passed


def test_tag_loses_its_side_when_that_is_wrong_more_often_and_not_rarely():
    wrong = Counter(pneumothorax=1, atelectasis=1, lung_opacity=1)
    new = replace(ACTIVE, right_sides=Counter(pneumothorax=3, lung_opacity=19), wrong_sides=wrong)
    assert worse_sided(new, ACTIVE) == ["pneumothorax"]
    assert judge_findings(new, ACTIVE).reason.endswith("name none for: pneumothorax.")


def test_rule_follows_logits_that_tuning_shifted_and_stretched():
    before = np.random.default_rng(0).normal(size=200)
    carried = carry_over(RULE, before, 3 * before + 5, critical=False)
    assert [carried.probability(3 * z + 5) for z in before] == pytest.approx(
        [RULE.probability(z) for z in before], abs=1e-4
    )


def test_critical_tag_is_raised_no_less_after_tuning():
    before = np.random.default_rng(0).normal(size=200) - 2
    after = np.exp(before)
    carried = carry_over(RULE, before, after, critical=True)
    raised = sum(carried.probability(z) >= carried.absent_below for z in after)
    assert raised >= sum(RULE.probability(z) >= RULE.absent_below for z in before) > 0
    lax = structs.replace(RULE, absent_below=0.2)
    assert adopt(RULE, lax, 0.9, 0.01, critical=True).absent_below == pytest.approx(0.05)


def test_tag_becomes_checked_or_unchecked_only_on_a_clear_result():
    unchecked = structs.replace(RULE, checked=False)
    assert adopt(unchecked, RULE, 0.85, 0.05, critical=False).checked
    assert not adopt(unchecked, RULE, 0.72, 0.05, critical=False).checked
    assert adopt(RULE, unchecked, 0.65, 0.05, critical=False).checked
    assert not adopt(RULE, unchecked, 0.55, 0.05, critical=False).checked
    assert adopt(RULE, unchecked, 0.55, 0.05, critical=True).checked
