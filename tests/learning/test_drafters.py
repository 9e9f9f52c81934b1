"""The three architectures, their ablations, and self-critical training, on the tiny collection."""

import shutil
from dataclasses import replace

import pytest
import torch

from radassist.drafting.model import Model
from radassist.imaging.headers import read_header
from radassist.language.cleaning import free_sentences
from radassist.language.plan import plan_report
from radassist.language.slots import Assessment
from radassist.language.tags import TAGS, Side, State
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.drafters.rewards import Judge, agreement, sentences_of
from radassist.learning.drafters.rollout import free_plan, roll_out
from radassist.learning.drafters.scripts import Line, free_script, mined_templates
from radassist.learning.evaluation.free_running import surprise, write_freely
from radassist.learning.networks.drafters.parts import Context
from radassist.learning.recipe import DrafterRecipe, RewardRecipe, read_recipe
from radassist.learning.stages.drafter import new_pupil
from radassist.learning.stages.self_critical import train_self_critically
from radassist.learning.train import Training

NAMES = ["coattention", "kerp", "transformer"]


@pytest.fixture(scope="module")
def reported(trained):
    return Training(read_recipe(str(trained.recipe)), trained.data, trained.cache).reported


def context_of(pupil, reported, rules):
    seen = reported.seen([0, 1], rules)
    return Context(pupil.network.eval().look(*seen)[0], *seen[1:])


def looking(model, example):
    (percept,), _ = model.perceive(read_header(example.path), {})
    return model.drafter.look(percept)


@pytest.mark.parametrize("name", NAMES)
def test_each_drafter_words_a_finding_itself_and_attends_to_it(trained, reported, name):
    model = Model(trained.folder, drafter=name)
    study = read_header(reported.examples[1].path)
    draft = model.draft(study, force=True)
    draft = model.revise(study, draft, [replace(f, side=Side.LEFT) for f in draft.findings])
    stated = next(sentence for sentence in draft.sentences if sentence.abnormal)
    assert (stated.text, stated.plain) == ("There is a left pleural effusion.", False)
    assert max(stated.tag_attention, key=stated.tag_attention.get) == "pleural_effusion"
    assert stated.heatmap.grid[2:, 2:].sum() > 0.5


@pytest.mark.parametrize("name", NAMES)
def test_running_free_a_drafter_follows_the_image(trained, reported, name):
    model = Model(trained.folder, drafter=name)
    written = [write_freely(model.drafter, looking(model, e)) for e in reported.examples[:2]]
    assert written[1] == "Heart size is normal."
    assert written[0].startswith("Heart size is normal. ")


@pytest.mark.parametrize("name", NAMES)
def test_a_word_is_scored_alike_in_one_pass_and_step_by_step(reported, trained, name):
    rules = Model(trained.folder).manifest.tags
    pupil = new_pupil(DrafterRecipe(architecture=name, width=16), reported)
    context, tokens = context_of(pupil, reported, rules), torch.tensor([[0, 5, 9], [0, 7, 3]])
    carry = torch.zeros(2, pupil.network.carry_width)
    state = pupil.network.begin(*context, pupil.vectors([None, None]), carry)[0]
    whole = pupil.network.step.read(state, tokens, context, slice(None))[0]
    for place in range(3):
        logits, state, _ = pupil.network.step.read(
            state, tokens[:, place, None], context, slice(None)
        )
        torch.testing.assert_close(logits[:, 0], whole[:, place], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("attention", [(), ("visual",), ("semantic",)])
def test_an_ablation_lacks_just_its_attention(trained, reported, attention):
    pupil = new_pupil(DrafterRecipe(attention=attention, width=16), reported)
    context = context_of(pupil, reported, Model(trained.folder).manifest.tags)
    carry = torch.zeros(2, pupil.network.carry_width)
    state = pupil.network.begin(*context, pupil.vectors([None, None]), carry)[0]
    weights = pupil.network.step(state, torch.tensor([0, 0]), *context)[2]
    parts = {"visual": weights[:, : -len(TAGS)], "semantic": weights[:, -len(TAGS) :]}
    assert tuple(name for name, part in parts.items() if part.std() > 1e-6) == attention


def test_only_kerp_has_a_graph(trained, reported):
    study = read_header(reported.examples[1].path)
    models = {name: Model(trained.folder, drafter=name) for name in ("kerp", "transformer")}
    links = {name: m.links(study, m.draft(study, force=True)) for name, m in models.items()}
    assert not links["transformer"]
    assert sum(links["kerp"]["pleural_effusion", tag] for tag in TAGS) == pytest.approx(1)


def test_a_template_needs_five_studies(reported):
    def studies(count):
        return [
            replace(reported.examples[0], study=str(n // 2), findings="A rare turn of phrase.")
            for n in range(2 * count)
        ]

    assert mined_templates(studies(4)) == []
    assert mined_templates(studies(5)) == ["A rare turn of phrase."]


def test_shipped_drafters_hold_no_mined_templates():
    assert {recipe.templates for recipe in read_recipe("shipped").drafters.values()} == {"written"}


def test_free_text_loses_what_the_image_cannot_show():
    text = "Stable nodule. XXXX normal. A 5 mm nodule. No change. Lungs  are clear. See prior CT."
    assert free_sentences(text) == ["Lungs are clear."]


def test_agreement_pays_for_true_findings_and_charges_for_false_ones(reported):
    effusion = reported.examples[1]
    assert agreement(["There is a pleural effusion."], effusion) == 1
    assert agreement(["No pleural effusion.", "Cardiomegaly."], effusion) == -0.4


def test_a_sentence_that_fails_the_check_earns_nothing():
    slot, *_ = plan_report([Assessment(tag="pleural_effusion", state=State.PRESENT)])
    lines = [Line(slot, f"There is a {size}pleural effusion.", False) for size in ("", "large ")]
    assert sentences_of(lines) == ["There is a pleural effusion."]


@pytest.mark.parametrize(
    ("recipe", "drafted"),
    [
        (RewardRecipe(sentence_critic=1), ["Size heart normal is.", "Clear are lungs."]),
        (RewardRecipe(order_critic=1), ["Lungs are clear.", "Heart size is normal."]),
    ],
)
def test_each_critic_learns_to_prefer_the_real_report(trained, reported, recipe, drafted):
    torch.manual_seed(0)
    normal = reported.examples[0]
    judge = Judge(recipe, Pupil.of(Model(trained.folder).drafter), reported.examples)
    fake = [Line(None, text, False) for text in drafted]
    for _ in range(40):
        judge.learn([fake], [normal])
    real, faked = judge.rewards([free_script(normal, flat=False), fake], [normal] * 2)
    assert real > faked + 0.3


@pytest.mark.parametrize("name", NAMES)
def test_a_greedy_rollout_writes_what_the_stored_drafter_does(trained, reported, name):
    model = Model(trained.folder, drafter=name)
    pupil = Pupil.of(model.drafter)
    context = context_of(pupil, reported, model.manifest.tags)
    (script,) = roll_out(pupil, context, [(0, free_plan(pupil))], greedy=True)
    stored = write_freely(model.drafter, looking(model, reported.examples[0]))
    assert " ".join(line.text for line in script) == stored


def test_self_critical_training_makes_the_rewarded_report_likelier(trained, reported, tmp_path):
    torch.manual_seed(0)
    folder = shutil.copytree(trained.folder, tmp_path / "model")
    model = Model(folder, drafter="transformer")
    rules, normal = model.manifest.tags, reported.examples[0]
    pupil = Pupil.of(model.drafter)
    with torch.no_grad():
        pupil.network.step.output[1].weight /= 2
    pupil.save_like(model.drafter.folder, model.drafter.folder)

    def doubt():
        current = Model(folder, drafter="transformer")
        return surprise(current.drafter, looking(current, normal), free_script(normal, flat=False))

    before, recipe = doubt(), RewardRecipe(cider=1, epochs=8, learning_rate=5e-3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("radassist.learning.stages.self_critical.TAUGHT_WEIGHT", 0)
        train_self_critically(recipe, model.drafter, reported, rules, model.drafter.folder)
    assert doubt() < 0.9 * before
