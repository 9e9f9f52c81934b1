import numpy as np
import pytest
import torch

from radassist.cli.main import main
from radassist.drafting.model import Model
from radassist.drafting.runtime import TokenEncoder
from radassist.errors import RadAssistError
from radassist.imaging.listing import find_studies
from radassist.learning.networks.encoder import Encoder
from radassist.learning.recipe import read_recipe
from radassist.learning.train import Training, load_part
from tests.learning import tiny_data


def test_trained_model_drafts_what_the_image_shows(trained, tmp_path):
    model, stated = Model(trained.folder), []
    for effusion in (False, True):
        tiny_data.write_image(tmp_path / f"{effusion}.jpg", 999, effusion)
        (study,) = find_studies([tmp_path / f"{effusion}.jpg"]).studies
        draft = model.draft(study, force=True)
        stated.append({s.slot.tags for s in draft.sentences if s.abnormal})
    assert stated == [set(), {("pleural_effusion",)}]


def test_tags_without_positives_are_unchecked(trained):
    unchecked = Model(trained.folder).unchecked
    assert len(unchecked) == 16
    assert "pleural_effusion" not in unchecked


def test_vocabulary_holds_no_redaction_or_comparison(trained):
    words = " ".join(Model(trained.folder).drafter.tokenizer.get_vocab())
    assert "effusion" in words
    assert not any(word in words for word in ("XX", "again", "stable"))


def test_second_run_reuses_every_stage(trained):
    def stages():
        return {path: path.stat().st_mtime_ns for path in trained.cache.rglob("*")}

    before, version = stages(), Model(trained.folder).version
    assert main(trained.command) == 0
    assert (stages(), Model(trained.folder).version) == (before, version)


def test_training_never_holds_the_test_split(trained):
    training = Training(read_recipe(str(trained.recipe)), trained.data, trained.cache)
    assert {example.split for example in training.examples} == {"train", "val"}


def test_int8_encoder_follows_torch(trained):
    encoder = Encoder(str(trained.data / "dinov2")).eval()
    load_part(encoder, next(trained.cache.glob("*/classifier.safetensors")).parent, "encoder.")
    square = tiny_data.chest()[:56, :56]
    with torch.no_grad():
        expected = encoder(torch.tensor(square[None]) / 255).numpy()
    # Tokens have unit variance.
    assert np.abs(TokenEncoder(trained.folder)(square) - expected).max() < 0.05


def test_misspelt_recipe_key_is_named(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text('name = "a"\n[data]\ncollections = []\nlungs = ""\n[heads]\nepoch = 3\n')
    with pytest.raises(RadAssistError, match="unknown field `epoch`"):
        read_recipe(str(path))


@pytest.mark.parametrize("name", ["shipped", "frozen", "comparison"])
def test_shipped_recipes_read_by_name(name):
    assert read_recipe(name).data.collections[0] == "openi"


def test_a_recipe_adds_to_its_base(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text('base = "shipped"\n[drafters.kerp]\nepochs = 99\n[drafters.mine]\n')
    recipe, base = read_recipe(str(path)), read_recipe("shipped")
    assert list(recipe.drafters) == [*base.drafters, "mine"]
    assert (recipe.drafters["kerp"].architecture, recipe.drafters["kerp"].epochs) == ("kerp", 99)
    assert recipe.encoder == base.encoder
