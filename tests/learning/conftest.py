from types import SimpleNamespace

import pytest

from radassist.cli.main import main
from tests.learning import tiny_data

RECIPE = """
name = "tiny"

[data]
collections = ["openi", "nih"]
lungs = "lungs"

[encoder]
checkpoint = '{checkpoint}'
size = 56
epochs = [0.5, 1]
batch = 8

[heads]
epochs = 40
learning_rate = 1e-2
gate_images = 30

[drafters.coattention]
width = 16
hidden = 32
epochs = 50
learning_rate = 3e-2

[drafters.kerp]
architecture = "kerp"
templates = "mined"
width = 16
epochs = 50
learning_rate = 3e-2

[drafters.transformer]
architecture = "transformer"
width = 16
epochs = 50
learning_rate = 3e-2
"""


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """`radassist train`, run through every stage on a small untrained DINOv2."""
    import torch
    from transformers import Dinov2Config, Dinov2Model

    root = tmp_path_factory.mktemp("training")
    tiny_data.write_openi(root / "openi")
    tiny_data.write_nih(root / "nih")
    tiny_data.write_lungs(root / "lungs")
    torch.manual_seed(0)
    config = Dinov2Config(hidden_size=64, num_hidden_layers=3, num_attention_heads=2, image_size=70)
    Dinov2Model(config).save_pretrained(root / "dinov2")
    recipe, cache, folder = root / "tiny.toml", root / "cache", root / "model"
    recipe.write_text(RECIPE.format(checkpoint=root / "dinov2"))
    command = ["train", str(recipe), "--data", str(root), "--cache", str(cache), "-o", str(folder)]
    assert main(command) == 0
    return SimpleNamespace(data=root, recipe=recipe, cache=cache, folder=folder, command=command)
