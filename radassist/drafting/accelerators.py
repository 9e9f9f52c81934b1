"""The runtimes that can put the encoder on a GPU, and choosing among them."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from radassist.drafting.batching import Encode, Values
from radassist.drafting.devices import Device, Placement
from radassist.drafting.sessions import available_providers, onnxruntime, open_session
from radassist.errors import RadAssistError

CUDA = "CUDAExecutionProvider"
PROVIDERS = (
    # The default tries every convolution algorithm again for each new batch size.
    (Device.CUDA, "CUDA", CUDA, {"cudnn_conv_algo_search": "HEURISTIC"}),
    (
        Device.DIRECTML,
        "DirectML",
        "DmlExecutionProvider",
        {"performance_preference": "high_performance", "device_filter": "gpu"},
    ),
    # The older format computes in float16.
    (Device.COREML, "Core ML", "CoreMLExecutionProvider", {"ModelFormat": "MLProgram"}),
)
MOST_TOKEN_ERROR = 0.02
"""Root mean square, against the CPU. Tokens have unit variance."""


class Runtime(NamedTuple):
    device: Device
    name: str
    load: Callable[[Path], Encode]


def installed_runtimes() -> Iterator[Runtime]:
    """The best first. None is imported or started yet."""
    for device, name, provider, options in PROVIDERS:
        if provider in available_providers():
            yield Runtime(
                device, f"{name} (onnxruntime)", partial(load_provider, provider, options)
            )
    if has_nvidia_gpu() and find_spec("torch") and find_spec("onnx"):
        yield Runtime(Device.CUDA, "CUDA (torch)", load_torch)


def choose_gpu(
    path: Path, wanted: Device, on_cpu: Encode, size: int
) -> tuple[Encode | None, Placement]:
    """The first runtime that starts and agrees with the CPU. Only `AUTO` may end with none."""
    if wanted is Device.CPU:
        return None, Placement()
    failures, faulty = [], False
    for runtime in installed_runtimes():
        if wanted in (Device.AUTO, runtime.device):
            try:
                encode = runtime.load(path)
                check_agreement(encode, on_cpu, size)
                return encode, Placement(runtime.name)
            except Exception as error:  # drivers and runtimes share no narrower base
                failures.append(f"{runtime.name} did not work: {first_line(error)}.")
                # The others are always installed, also on machines that have no GPU.
                faulty |= runtime.device is Device.CUDA
    reason = " ".join(failures) or explain_absence(wanted)
    if wanted is not Device.AUTO:
        raise RadAssistError(f"Cannot use the device {wanted}. {reason}")
    return None, Placement(reason=reason, gpu_failed=faulty)


def check_agreement(encode: Encode, on_cpu: Encode, size: int) -> None:
    """A faulty driver can give wrong numbers and no error, and they would become a report."""
    y, x = np.mgrid[:size, :size] / size
    grey = ((1 + np.sin(9 * x + 5 * y * y) * np.cos(7 * y)) / 2).astype(np.float32)
    pair = np.stack([grey, grey.T])
    error = np.sqrt(np.square(encode(pair) - on_cpu(pair)).mean())
    if not error <= MOST_TOKEN_ERROR:
        raise RadAssistError("its results differ from the CPU's")


def load_provider(provider: str, options: dict[str, str], path: Path) -> Encode:
    if provider == CUDA:
        with redirect_stdout(sys.stderr):  # It prints what it cannot find.
            onnxruntime.preload_dlls()
    session = open_session(path, threads=0, gpu=(provider, options))
    # onnxruntime goes on with the CPU when a provider's libraries do not load.
    if session.get_providers()[0] != provider:
        raise RadAssistError("its driver or libraries could not be loaded")

    def encode(grey: Values) -> Values:
        tokens: Values = session.run(None, {"grey": grey})[0]
        return tokens

    return encode


def load_torch(path: Path) -> Encode:
    from radassist.drafting.torch_graph import TorchGraph

    return TorchGraph(path, "cuda")


def has_nvidia_gpu() -> bool:
    """Asks the driver, since importing torch to ask would take seconds."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)  # It fails where there is no device.


def explain_absence(wanted: Device) -> str:
    if wanted not in (Device.AUTO, Device.CUDA):
        return "The installed onnxruntime does not have it."
    if has_nvidia_gpu():
        return "There is an NVIDIA GPU, but GPU support is not installed."
    return "No supported GPU was found."


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
