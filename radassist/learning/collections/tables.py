"""What the loaders share: their tables, their image files, and a split for those without one."""

import csv
import gzip
import zlib
from itertools import zip_longest
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.learning.example import Split


def read_table(path: Path, *columns: str) -> list[dict[str, str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", newline="", encoding="utf-8-sig") as file:
        lines = [[cell.strip() for cell in line] for line in csv.reader(file, strict=True)]
    header, *rows = [line for line in lines if any(line)] or [[]]
    if missing := [column for column in columns if column not in header]:
        raise RadAssistError(f"{path} has no column {missing[0]!r}.")
    return [dict(zip_longest(header, row, fillvalue="")) for row in rows]


def index_images(folder: Path) -> dict[str, Path]:
    """Images by file name, since publishers spread them over numbered folders."""
    return {path.name: path for path in folder.rglob("*") if path.suffix in {".png", ".jpg"}}


def split_by_hash(patient: str) -> Split:
    """70% train, 10% val, 20% test, and the same on every machine."""
    tenth = zlib.crc32(patient.encode()) % 10
    return "train" if tenth < 7 else "val" if tenth == 7 else "test"


def parse_split(word: str) -> Split:
    splits: dict[str, Split] = {"train": "train", "val": "val", "validate": "val", "test": "test"}
    if word.lower() not in splits:
        raise RadAssistError(f"{word!r} is not a split: use train, val or test.")
    return splits[word.lower()]
