"""Tolerant reading of DICOM attributes: one that is absent, empty or malformed reads as unset."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from typing import Any

from pydicom import Dataset
from pydicom.valuerep import DA, TM

# pydicom's remarks on sloppy headers quote their values, which may identify a patient.
warnings.filterwarnings("ignore", module=r"pydicom(\.|$)")


def values(dataset: Dataset, key: str | int) -> list[Any]:
    try:
        value = dataset[key].value if key in dataset else None
    except Exception:  # pydicom parses a value on first use, and can fail in any way.
        return []
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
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
    return next((item for item in values(dataset, keyword) if isinstance(item, Dataset)), Dataset())


def meaning(dataset: Dataset, keyword: str) -> str:
    """Of a code sequence."""
    return text(first_item(dataset, keyword), "CodeMeaning") if keyword in dataset else ""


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
