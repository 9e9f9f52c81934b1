"""Where shipped files and the user's state live."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

PACKAGE = Path(__file__).parent


def shipped(folder: Literal["models", "resources"]) -> Path:
    """The wheel and the bundle carry these inside the package; a checkout has them beside it."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def home() -> Path:
    """The folder for all stored state. It is not created here, so that reading stores nothing."""
    chosen = os.environ.get("RADASSIST_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("radassist", appauthor=False)
