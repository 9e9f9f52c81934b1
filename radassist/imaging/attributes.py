"""Tolerant reading of DICOM attributes: one that is absent, empty or malformed reads as unset."""

import logging
import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from functools import cache
from typing import Any

from pydicom import Dataset
from pydicom.datadict import dictionary_VR
from pydicom.dataelem import DataElement, RawDataElement
from pydicom.tag import BaseTag, Tag
from pydicom.valuerep import DA, STR_VR, TM

from radassist.imaging.files import BadContent

# pydicom's remarks on sloppy headers quote their values, which may identify a patient.
warnings.filterwarnings("ignore", module=r"pydicom(\.|$)")
logging.getLogger("pydicom").propagate = False

NO_ITEM = Dataset()
ESCAPE = b"\x1b"
MAX_VALUE_BYTES = 2_000_000
"""A value takes far more room once it is parsed. The largest look-up table has 131,072 bytes."""


@cache
def find_tag(key: str | int) -> BaseTag:
    return Tag(key)


@cache
def holds_text(keyword: str) -> bool:
    return dictionary_VR(keyword) in STR_VR


def find_element(dataset: Dataset, key: str | int) -> DataElement | RawDataElement | None:
    """Without parsing its value."""
    element = dataset.get_item(find_tag(key), keep_deferred=True)
    if isinstance(element, RawDataElement) and len(element.value or b"") > MAX_VALUE_BYTES:
        raise BadContent(
            f"its attribute {element.tag} is past the limit of {MAX_VALUE_BYTES:,} bytes"
        )
    return element


def values(dataset: Dataset, key: str | int) -> list[Any]:
    element = find_element(dataset, key)
    if element is None:
        return []
    try:
        value = dataset[element.tag].value
    except Exception:  # pydicom parses a value on first use, and can fail in any way.
        return []
    if not isinstance(value, str | bytes) and isinstance(value, Sequence):
        return list(value)
    return [] if value is None else [value]


def texts(dataset: Dataset, keyword: str) -> list[str]:
    element = find_element(dataset, keyword)
    if element is None:
        return []
    raw = element.value
    # Nearly all text is plain ASCII. Leaving it to pydicom would take a third of a listing's time.
    if isinstance(raw, bytes) and raw.isascii() and ESCAPE not in raw and holds_text(keyword):
        return [tidy(part) for part in raw.decode().split("\\")]
    return [tidy(str(value)) for value in values(dataset, keyword)]


def tidy(value: str) -> str:
    if not value.isascii():
        # Devices write UTF-8 without saying so. Real Latin-1 text is hardly ever valid UTF-8.
        with suppress(UnicodeError):
            value = value.encode("latin-1").decode()
    return " ".join(value.replace("\0", " ").split())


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
