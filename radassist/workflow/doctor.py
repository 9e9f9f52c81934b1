"""Checking the set-up, by trying each part of it."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import imagecodecs
import numpy as np

from radassist.drafting.devices import Device
from radassist.drafting.draft import Draft, Status
from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import load_network
from radassist.imaging.codestreams import decode_codestream
from radassist.imaging.headers import read_header
from radassist.imaging.sample import sample_radiograph
from radassist.locations import home
from radassist.records.models import active_model_folder
from radassist.records.settings import load_settings
from radassist.records.store import DATABASE, Records
from radassist.workflow.pacs.checks import check_servers

MOST_PROBABILITY_ERROR = 0.02
LEAST_FREE_BYTES = 500_000_000
# For each codec, imagecodecs' name and what makes it write twelve bits as DICOM has them.
CODECS: dict[str, tuple[str, dict[str, Any]]] = {
    "JPEG": ("jpeg8", {"level": 100, "bitspersample": 12}),
    "lossless JPEG": ("jpeg8", {"lossless": True, "bitspersample": 12}),
    "JPEG-LS": ("jpegls", {}),
    "JPEG 2000": ("jpeg2k", {"codecformat": "j2k"}),
    "JPEG XL": ("jpegxl", {"lossless": True}),
}


class Diagnosis(NamedTuple):
    part: str
    passed: bool
    message: str


def examine(model: Path | None = None, device: Device = Device.AUTO) -> Iterator[Diagnosis]:
    """A part that fails does not stop the others from being checked."""

    @cache
    def load(where: Device) -> Model:
        return Model(model or active_model_folder(), device=where)

    drafts = diagnose("Model", lambda: check_model(load(Device.CPU)))
    yield drafts
    if drafts.passed:
        yield diagnose("Device", lambda: check_device(load(device), load(Device.CPU)))
    else:
        yield Diagnosis("Device", False, "Not checked, since it needs a model that drafts.")
    yield diagnose("Decoders", check_decoders)
    yield diagnose("Storage", partial(check_storage, home()))
    yield from diagnose_servers()


def diagnose(part: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(part, True, check())
    except (RadAssistError, OSError) as error:
        return Diagnosis(part, False, str(error))


def draft_sample(model: Model) -> Draft:
    draft = model.draft(read_header(sample_radiograph()))
    if draft.status is not Status.DRAFTED:
        raise RadAssistError(f"{model.version} does not draft the sample chest. {draft.reason}")
    return draft


def check_model(model: Model) -> str:
    draft_sample(model)
    return f"{model.version} drafts the sample chest. It is in {model.folder}."


def check_device(model: Model, on_cpu: Model) -> str:
    pairs = zip(draft_sample(model).findings, draft_sample(on_cpu).findings, strict=True)
    error = max(abs(own.probability - expected.probability) for own, expected in pairs)
    placement = model.placement
    if placement.gpu_failed:
        raise RadAssistError(str(placement))
    if error > MOST_PROBABILITY_ERROR:
        raise RadAssistError(f"{placement} is {error:.3f} from the CPU's probabilities.")
    if placement.reason or model is on_cpu:
        return str(placement)
    return f"{placement}, within {error:.4f} of the CPU's probabilities."


def check_decoders() -> str:
    if broken := [name for name, codec in CODECS.items() if not reads_back(*codec)]:
        raise RadAssistError(f"Cannot decode {', '.join(broken)}. Install RadAssist again.")
    return f"{', '.join(CODECS)}."


def reads_back(codec: str, options: dict[str, Any]) -> bool:
    ramp = np.arange(4096, dtype=np.uint16).reshape(64, 64)
    try:
        stream = getattr(imagecodecs, f"{codec}_encode")(ramp, **options)
        decoded, _ = decode_codestream(bytes(stream), ramp.shape)
    except Exception:  # each codec has errors of its own, and a missing one raises on use
        return False
    return bool(np.allclose(decoded, ramp, rtol=0, atol=2))


def check_storage(folder: Path) -> str:
    """Creates nothing where RadAssist has not yet stored anything."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b"0")
    except OSError as error:
        raise RadAssistError(f"Cannot write to {folder}: {error.strerror}.") from error
    load_settings(folder)
    if (folder / DATABASE).exists():
        with closing(Records(folder)) as records:
            if records.database.query("PRAGMA quick_check") != [("ok",)]:
                raise RadAssistError(f"{folder / DATABASE} is damaged. Restore a backup.")
    free = shutil.disk_usage(existing).free
    if free < LEAST_FREE_BYTES:
        raise RadAssistError(f"{folder} has only {free / 1e6:.0f} MB free.")
    return f"{folder}, with {free / 1e9:.1f} GB free."


def diagnose_servers() -> Iterator[Diagnosis]:
    try:
        network = load_network()
    except RadAssistError as error:
        yield Diagnosis("Servers", False, str(error))
        return
    if not network.servers:
        yield Diagnosis("Servers", True, "None is set up.")
    for check in check_servers(network):
        yield Diagnosis("Server", *check)
