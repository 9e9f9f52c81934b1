"""The record of how a model was tuned, and how it compared with the one before."""

from pathlib import Path

import msgspec
from msgspec import Struct

from radassist.records.private_files import write_private_file
from radassist.versioned import read_versioned

FORMAT = 1
TUNING = "tuning.json"


class Part(Struct, frozen=True):
    """How the new wording, or the new findings, compared with the model that was active."""

    passed: bool
    reason: str

    @property
    def verdict(self) -> str:
        return "accepted" if self.passed else "not accepted"


class Tuning(Struct, frozen=True, kw_only=True):
    """What `finetune` leaves in a model's folder. It holds nothing about any patient."""

    format: int = FORMAT
    base: str
    """The version that it was tuned from."""
    base_shipped: bool
    compared_with: str
    reports: int
    held_out: int
    wording: Part
    findings: Part

    @property
    def passed(self) -> bool:
        return self.wording.passed or self.findings.passed


def read_tuning(folder: Path) -> Tuning | None:
    path = folder / TUNING
    return read_versioned(path, Tuning, FORMAT) if path.exists() else None


def write_tuning(folder: Path, tuning: Tuning) -> None:
    write_private_file(folder / TUNING, msgspec.json.format(msgspec.json.encode(tuning)) + b"\n")
