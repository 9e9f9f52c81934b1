"""The encoder's ONNX graph, run by torch: a way to a GPU that needs no other onnxruntime.

It follows the graph node by node, so the network is written only once, where it is trained.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from radassist.drafting.batching import Values
from radassist.errors import RadAssistError

TYPES = {onnx.TensorProto.FLOAT: torch.float32, onnx.TensorProto.INT64: torch.int64}


def cut(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor, steps: Tensor) -> Tensor:
    index = [slice(None)] * x.dim()
    for axis, *bounds in torch.stack([axes, starts, ends, steps], dim=1).tolist():
        index[axis] = slice(*bounds)
    return x[tuple(index)]


def convolve(x: Tensor, weight: Tensor, bias: Tensor, **given: Any) -> Tensor:
    layout = given["strides"], given["pads"][:2], given["dilations"], given["group"]
    return functional.conv2d(x, weight, bias, *layout)


def normalise(x: Tensor, scale: Tensor, bias: Tensor | None = None, **given: Any) -> Tensor:
    return functional.layer_norm(x, x.shape[given["axis"] :], scale, bias, given["epsilon"])


# Each takes a node's inputs in order, and its attributes by name.
OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Add": torch.add,
    "Cast": lambda x, to: x.to(TYPES[to]),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Constant": lambda **value: as_tensor(*value.values()),
    "Conv": convolve,
    "Div": torch.div,
    "Expand": lambda x, shape: x.expand(torch.broadcast_shapes(x.shape, shape.tolist())),
    "Gelu": lambda x, approximate: functional.gelu(x, approximate=approximate.decode()),
    "Identity": lambda x: x,
    "LayerNormalization": normalise,
    "MatMul": torch.matmul,
    "Mul": torch.mul,
    "Pow": torch.pow,
    "ReduceMean": lambda x, axes, keepdims, **_: x.mean(axes.tolist(), bool(keepdims)),
    "Reshape": lambda x, shape, allowzero: x.reshape(shape.tolist()),
    "Shape": lambda x, start=0, end=None: torch.tensor(x.shape[start:end]),
    "Slice": cut,
    "Softmax": lambda x, axis: x.softmax(axis),
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x: x.squeeze(),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": lambda x, axes: x.unsqueeze(axes.item()),
}


def as_tensor(value: Any) -> Tensor:
    stored = isinstance(value, onnx.TensorProto)
    return torch.tensor(numpy_helper.to_array(value) if stored else value)


class Step(NamedTuple):
    operator: Callable[..., Tensor]
    inputs: list[str]
    attributes: dict[str, Any]
    output: str

    @classmethod
    def of(cls, node: onnx.NodeProto) -> "Step":
        if node.op_type not in OPERATORS:
            raise RadAssistError(f"it does not have this encoder's operator {node.op_type}")
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        return cls(OPERATORS[node.op_type], list(node.input), attributes, node.output[0])

    def run(self, values: dict[str, Tensor]) -> None:
        values[self.output] = self.operator(*(values[n] for n in self.inputs), **self.attributes)


class TorchGraph:
    def __init__(self, path: Path, device: str) -> None:
        graph = onnx.load(path).graph
        self._device, self._input, self._output = device, graph.input[0].name, graph.output[0].name
        known = {tensor.name: as_tensor(tensor) for tensor in graph.initializer}
        self._steps: list[Step] = []
        for step in map(Step.of, graph.node):
            # What needs no image is done once. That turns the int8 weights into float32.
            if all(name in known for name in step.inputs):
                step.run(known)
            else:
                self._steps.append(step)
        self._last_reader = {name: step for step in self._steps for name in step.inputs}
        # Integers are shapes. They stay on the CPU, so that reading one never waits for the GPU.
        self._constants = {
            name: value.to(device) if value.is_floating_point() else value
            for name, value in known.items()
            if name in self._last_reader
        }

    def __call__(self, grey: Values) -> Values:
        values = self._constants | {self._input: torch.from_numpy(grey).to(self._device)}
        for step in self._steps:
            step.run(values)
            for name in step.inputs:
                if self._last_reader[name] is step:
                    values.pop(name, None)
        return values[self._output].cpu().numpy()
