"""onnxruntime, set up to be quiet."""

import os
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
import onnxruntime as onnxruntime

# The Windows builds report through the system's event tracing instead.
onnxruntime.disable_telemetry_events()


def available_providers() -> list[str]:
    return list(onnxruntime.get_available_providers())


def open_session(path: Path, threads: int, gpu: tuple[str, dict[str, str]] | None = None) -> Any:
    """`gpu` is a provider with its options. With 0 `threads`, each core gets one."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = gpu is None  # DirectML refuses it.
    # Idle threads would otherwise spin, on the cores that the window needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [*filter(None, [gpu]), "CPUExecutionProvider"]
    # Its own fallback hides the cause, and prints on standard output.
    return onnxruntime.InferenceSession(path, options, providers, enable_fallback=False)
