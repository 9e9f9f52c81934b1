"""The reader's preferences."""

import getpass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec

from radassist.errors import RadAssistError
from radassist.language.slots import Style
from radassist.locations import home
from radassist.records.private_files import write_private_file

SETTINGS = "settings.json"
VERSION = 1
INTERFACE_PERCENTS = (75, 300)

NORMAL_REPORT = """\
FINDINGS:
Heart size and mediastinal contours are normal. The lungs are clear. \
No pleural effusion or pneumothorax. No acute bony abnormality.

IMPRESSION:
No acute cardiopulmonary abnormality."""


class Overlay(StrEnum):
    HEATMAP = "heatmap"
    OUTLINE = "outline"


class _Versioned(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION


class Settings(_Versioned, frozen=True, kw_only=True):
    reader: str = ""
    """Empty for the system account."""
    drafter: str = ""
    """Empty, or one that the model lacks, for the model's default."""
    style: Style = Style.PROSE
    completion: bool = True
    hide_draft: bool = False
    """Until the reader has looked at the images and asks for it."""
    macros: dict[str, str] = msgspec.field(default_factory=dict)
    """Text by its name."""
    normal_report: str = NORMAL_REPORT
    critical_results: tuple[str, ...] = (
        "pneumothorax",
        "free air",
        "malpositioned device",
        "widened mediastinum",
    )
    """What must be told to someone before, or soon after, signing."""
    next_after_signing: bool = True
    overlay: Overlay = Overlay.HEATMAP
    overlay_opacity: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.6
    interface_percent: Annotated[
        int, msgspec.Meta(ge=INTERFACE_PERCENTS[0], le=INTERFACE_PERCENTS[1])
    ] = 100
    """The size of text and controls, on top of the desktop's own scale."""

    @property
    def reader_name(self) -> str:
        return self.reader.strip() or getpass.getuser()


def load_settings(folder: Path | None = None) -> Settings:
    path = (folder or home()) / SETTINGS
    try:
        content = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(content, type=_Versioned).version > VERSION:
            raise RadAssistError(f"{path} is from a newer RadAssist. Upgrade to open it.")
        return msgspec.json.decode(content, type=Settings)
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise RadAssistError(f"Could not read {path}: {error}. Correct or delete it.") from error


def save_settings(settings: Settings, folder: Path | None = None) -> None:
    content = msgspec.json.format(msgspec.json.encode(settings))
    write_private_file((folder or home()) / SETTINGS, content)
