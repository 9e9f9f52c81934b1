"""Running a model folder's ONNX graphs."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radassist.errors import RadAssistError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
import onnxruntime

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
    """One ONNX file. It may be called from several threads."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Idle threads would otherwise spin, on the cores that the window needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise RadAssistError(f"Cannot load {path}: {error}") from error
        self.shapes = {node.name: node.shape for node in self.session.get_inputs()}
        self.metadata: dict[str, str] = self.session.get_modelmeta().custom_metadata_map

    def __call__(self, **offered: Array) -> list[Array]:
        outputs: list[Array] = self.session.run(None, {name: offered[name] for name in self.shapes})
        return outputs


class TokenEncoder:
    """The encoder as shipped."""

    def __init__(self, folder: Path) -> None:
        self.checksum = checksum(folder / ENCODER)
        self.graph = Graph(folder / ENCODER, threads=0)

    def __call__(self, square: NDArray[np.uint8]) -> NDArray[np.float32]:
        """(1, regions, width). One image at a time: int8 scales are shared across a batch."""
        return self.graph(grey=square[None].astype(np.float32) / 255)[0]

    def load_head(self, path: Path) -> Graph:
        head = Graph(path)
        if head.metadata.get(CHECKSUM_KEY) != self.checksum:
            raise RadAssistError(f"{path} was trained on another encoder than this model's.")
        return head
