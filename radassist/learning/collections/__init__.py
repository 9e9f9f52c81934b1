"""Public collections of chest radiographs, each read from a folder into `Example`s."""

from pathlib import Path

from radassist.errors import RadAssistError
from radassist.learning.collections.nih import read_nih
from radassist.learning.collections.openi import read_openi
from radassist.learning.example import Example

READERS = {"indiana_reports.csv": read_openi, "labels.csv": read_nih}


def read_collection(folder: Path) -> list[Example]:
    """Tell the collection from the files in the folder."""
    for marker, read in READERS.items():
        if (folder / marker).exists():
            return read(folder)
    raise RadAssistError(f"{folder} is not a data set: it has none of {', '.join(READERS)}.")
