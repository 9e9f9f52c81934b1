"""Running a model folder's ONNX graphs."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.accelerators import choose_gpu, first_line
from radassist.drafting.batching import LARGEST_BATCH, Batcher, Values
from radassist.drafting.devices import Device, Placement
from radassist.drafting.sessions import open_session
from radassist.errors import RadAssistError

ENCODER = "encoder.onnx"
CHECKSUM_KEY = "encoder_sha256"

Array = NDArray[Any]


def checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise RadAssistError(f"Cannot read {path}: {error.strerror}.") from error


class Graph:
    """One ONNX file, on the CPU. It may be called from several threads."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        try:
            self.session = open_session(path, threads)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise RadAssistError(f"Cannot load {path}: {error}") from error
        self.shapes = {node.name: node.shape for node in self.session.get_inputs()}
        self.outputs: list[str] = [node.name for node in self.session.get_outputs()]
        self.metadata: dict[str, str] = self.session.get_modelmeta().custom_metadata_map

    def __call__(self, **offered: Array) -> list[Array]:
        outputs: list[Array] = self.session.run(None, {name: offered[name] for name in self.shapes})
        return outputs


class TokenEncoder:
    """The encoder as shipped. It is nearly all of the work, so it alone goes to a GPU."""

    def __init__(self, folder: Path, device: Device = Device.CPU) -> None:
        self.checksum = checksum(folder / ENCODER)
        self.graph = Graph(folder / ENCODER, threads=0)
        size = self.graph.shapes["grey"][-1]
        on_gpu, self.placement = choose_gpu(folder / ENCODER, device, self._on_cpu, size)
        self._on_gpu = Batcher(on_gpu) if on_gpu else None

    @property
    def capacity(self) -> int:
        """How many callers at once keep the device busy."""
        return LARGEST_BATCH if self._on_gpu else 1

    def __call__(self, square: NDArray[np.uint8]) -> Values:
        """(1, regions, width)."""
        grey = np.divide(square[None], 255, dtype=np.float32)
        name = self.placement.name
        if on_gpu := self._on_gpu:
            try:
                return on_gpu(grey)
            except Exception as error:  # such as a GPU that another program has filled
                reason = f"{name} stopped working: {first_line(error)}."
                self._on_gpu, self.placement = None, Placement(reason=reason, gpu_failed=True)
        return self._on_cpu(grey)

    def load_head(self, path: Path) -> Graph:
        head = Graph(path)
        if head.metadata.get(CHECKSUM_KEY) != self.checksum:
            raise RadAssistError(f"{path} was trained on another encoder than this model's.")
        return head

    def _on_cpu(self, grey: Values) -> Values:
        return self.graph(grey=grey)[0]
