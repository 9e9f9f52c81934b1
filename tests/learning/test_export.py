"""The shipped ONNX graphs and the torch modules give the same outputs."""

import numpy as np
import pytest
import torch

from radassist.drafting.drafter import drafter_names
from radassist.drafting.runtime import Graph
from radassist.learning.collections.codes import TARGETS
from radassist.learning.drafters.pupil import Pupil
from radassist.learning.export import import_weights
from radassist.learning.networks.gate import Gate
from radassist.learning.networks.lungs import LungSegmenter
from radassist.learning.networks.tagger import Tagger
from radassist.locations import shipped
from tests.learning.tiny_data import chest


@pytest.fixture(scope="module")
def tokens(model):
    from radassist.drafting.preprocessing import squash

    return model.perception.encoder(squash(chest(), model.manifest.preprocessing.size))


def agreed_outputs(module, path, **inputs):
    import_weights(module, path)
    with torch.no_grad():
        expected = module.eval()(*map(torch.tensor, inputs.values()))
    outputs = Graph(path)(**inputs)
    expected = [expected] if torch.is_tensor(expected) else expected
    for output, wanted in zip(outputs, expected, strict=True):
        np.testing.assert_allclose(output, wanted, rtol=1e-3, atol=1e-4)
    return outputs


def test_heads(model, tokens):
    width = tokens.shape[-1]
    agreed_outputs(Tagger(width, len(TARGETS)), model.folder / "tags.onnx", tokens=tokens)
    agreed_outputs(Gate(width), model.folder / "gate.onnx", tokens=tokens)
    agreed_outputs(LungSegmenter(width), model.folder / "lungs.onnx", tokens=tokens)


@pytest.mark.parametrize("name", drafter_names(shipped("models")))
def test_drafter(model, tokens, name):
    drafter, random = model.load_drafter(name), np.random.default_rng(0)
    network, folder = Pupil.of(drafter).network, drafter.folder
    heads = {
        "probabilities": random.random((1, 17), dtype=np.float32),
        "heatmaps": random.dirichlet(np.ones(tokens.shape[1]), (1, 17)).astype(np.float32),
    }
    memory, *_ = agreed_outputs(network.look, folder / "look.onnx", tokens=tokens, **heads)
    state, _, _ = agreed_outputs(
        network.begin,
        folder / "begin.onnx",
        memory=memory,
        **heads,
        slot=(random.random((1, len(drafter.features))) < 0.2).astype(np.float32),
        carry=random.random((1, network.carry_width), dtype=np.float32),
    )
    state = state.repeat(3, 0)
    for token in np.arange(9).reshape(3, 3):
        inputs = {"state": state, "token": token, "memory": memory, **heads}
        _, state, _ = agreed_outputs(network.step, folder / "step.onnx", **inputs)


def test_shipped_graphs_hold_no_source_paths(model):
    graphs = list(model.folder.rglob("*.onnx"))
    assert graphs
    assert not [path for path in graphs if b"site-packages" in path.read_bytes()]
