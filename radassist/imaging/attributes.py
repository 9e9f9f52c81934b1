"""Tolerant reading of DICOM attributes: one that is absent, empty or malformed reads as unset."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from functools import cache
from typing import Any

from pydicom import Dataset
from pydicom.tag import BaseTag, Tag
from pydicom.valuerep import DA, TM

# pydicom's remarks on sloppy headers quote their values, which may identify a patient.
warnings.filterwarnings("ignore", module=r"pydicom(\.|$)")

NO_ITEM = Dataset()


@cache
def find_tag(key: str | int) -> BaseTag:
    return Tag(key)


def values(dataset: Dataset, key: str | int) -> list[Any]:
    tag = find_tag(key)
    # Listing asks for dozens of absent attributes a file, and this is the quickest way to tell.
    if tag not in dataset.keys():  # noqa: SIM118
        return []
    try:
        value = dataset[tag].value
    except Exception:  # pydicom parses a value on first use, and can fail in any way.
        return []
    if not isinstance(value, str | bytes) and isinstance(value, Sequence):
        return list(value)
    return [] if value is None else [value]


def texts(dataset: Dataset, keyword: str) -> list[str]:
    return [" ".join(str(value).replace("\0", " ").split()) for value in values(dataset, keyword)]


def text(dataset: Dataset, keyword: str) -> str:
    return "\\".join(texts(dataset, keyword))


def code(dataset: Dataset, keyword: str) -> str:
    return text(dataset, keyword).upper()


def numbers(dataset: Dataset, key: str | int) -> list[float]:
    try:
        # Some devices write decimals with their locale's comma.
        parsed = [
            float(str(value).replace(",", ".")) for value in values(dataset, key) if value != ""
        ]
    except ValueError:
        return []
    return parsed if all(map(math.isfinite, parsed)) else []


def number(dataset: Dataset, key: str | int) -> float | None:
    return next(iter(numbers(dataset, key)), None)


def integer(dataset: Dataset, key: str | int, default: int = 0) -> int:
    value = number(dataset, key)
    return default if value is None else int(value)


def first_item(dataset: Dataset, keyword: str) -> Dataset:
    """Of a sequence; empty where there is none."""
    return next((item for item in values(dataset, keyword) if isinstance(item, Dataset)), NO_ITEM)


def find_for_first_frame(dataset: Dataset, macro: str) -> Dataset:
    """PS3.3 C.7.6.16: a multi-frame image may keep its attributes in functional groups."""
    for groups in ("PerFrameFunctionalGroupsSequence", "SharedFunctionalGroupsSequence"):
        if item := first_item(first_item(dataset, groups), macro):
            return item
    return dataset


def meaning(dataset: Dataset, keyword: str) -> str:
    """Of a code sequence."""
    return text(first_item(dataset, keyword), "CodeMeaning")


def day(dataset: Dataset, keyword: str) -> date | None:
    with suppress(ValueError):
        if parsed := DA(text(dataset, keyword).replace("-", "")):
            return date(parsed.year, parsed.month, parsed.day)
    return None


def time_of_day(dataset: Dataset, keyword: str) -> time | None:
    with suppress(ValueError):
        if parsed := TM(text(dataset, keyword).replace(":", "")):
            return time(parsed.hour, parsed.minute, parsed.second)
    return None
