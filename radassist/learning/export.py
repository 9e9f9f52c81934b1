"""From torch to ONNX, and the heads' weights back again."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn


def export_onnx(
    module: nn.Module,
    path: Path,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    dynamic: Mapping[str, Sequence[int]] | None = None,
    *,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """`dynamic` names the axes of each input whose length varies.

    The graph is left unoptimised, so that each weight keeps its torch name and shape.
    """
    # The exporter warns of torchvision, which nothing here uses.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    axes = {
        name: dict.fromkeys((dynamic or {}).get(name, ()), torch.export.Dim.DYNAMIC)
        for name in inputs
    }
    program = torch.onnx.export(
        module.cpu().eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_shapes=tuple(axes.values()),
        opset_version=20,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    # The exporter records source paths, which have no place in a shared model.
    ClearMetadataAndDocStringPass()(program.model)
    program.model.metadata_props.update(metadata or {})
    program.save(path, external_data=False)


def read_weights(path: Path) -> dict[str, Tensor]:
    stored = onnx.load(path).graph.initializer
    return {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in stored}


def import_weights(module: nn.Module, path: Path) -> None:
    """Load what `export_onnx` wrote, so that a shipped head can be trained further."""
    stored = read_weights(path)
    module.load_state_dict({name: stored[name] for name in module.state_dict()})


def replace_weights(module: nn.Module, source: Path, target: Path) -> None:
    """The graph in `source` with the module's weights: far quicker than exporting it again."""
    graph, weights = onnx.load(source), module.state_dict()
    for tensor in graph.graph.initializer:
        if tensor.name in weights:
            values = weights[tensor.name].cpu().numpy()
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    onnx.save(graph, target)
