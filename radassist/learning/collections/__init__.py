"""Public collections of chest radiographs, each read from a folder into `Example`s."""

import csv
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.exchange.training_export.folder import CASES
from radassist.learning.collections import mimic, nih, openi, site
from radassist.learning.example import Example

READERS = {
    "indiana_reports.csv": openi.read_openi,
    "ecgen-radiology": openi.read_openi_xml,
    **dict.fromkeys(nih.TABLES, nih.read_nih),
    mimic.SPLITS: mimic.read_mimic,
    CASES: site.read_site,
}


def read_collection(folder: Path) -> list[Example]:
    """Tell the collection from the files in the folder."""
    for marker, read in READERS.items():
        if (folder / marker).exists():
            try:
                return read(folder)
            except (ValueError, csv.Error) as error:
                raise RadAssistError(f"Cannot read the tables in {folder}: {error}") from error
    raise RadAssistError(f"{folder} is not a data set: it has none of {', '.join(READERS)}.")
