"""Where the encoder may run, and where it does."""

from dataclasses import dataclass
from enum import StrEnum


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    DIRECTML = "directml"
    COREML = "coreml"


@dataclass(frozen=True)
class Placement:
    """What is really in use, which need not be what was hoped for."""

    name: str = "CPU"
    reason: str | None = None
    """Why no GPU is in use, unless the CPU was asked for."""
    gpu_failed: bool = False
    """A GPU stopped working, or support for one was installed on purpose and does not work."""

    def __str__(self) -> str:
        return f"{self.name}. {self.reason}" if self.reason else self.name
