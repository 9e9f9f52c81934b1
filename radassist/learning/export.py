"""From torch to ONNX, and the heads' weights back again."""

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
    trainable: bool = True,
) -> None:
    """`dynamic` names the axes of each input whose length varies.

    A trainable graph is left unoptimised, so that each weight keeps its torch name and shape.
    """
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
        optimize=not trainable,
        verbose=False,
    )
    assert program is not None
    # The exporter records source paths, which have no place in a shared model.
    ClearMetadataAndDocStringPass()(program.model)
    program.model.metadata_props.update(metadata or {})
    program.save(path, external_data=False)


def import_weights(module: nn.Module, path: Path) -> None:
    """Load what `export_onnx` wrote, so that a shipped head can be trained further."""
    stored = {tensor.name: tensor for tensor in onnx.load(path).graph.initializer}
    module.load_state_dict(
        {name: torch.tensor(numpy_helper.to_array(stored[name])) for name in module.state_dict()}
    )
