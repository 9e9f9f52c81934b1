"""The CSV of a site's reports, as a spreadsheet or a RIS saves it."""

import csv
import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from pathlib import Path

from radassist.errors import RadAssistError
from radassist.exchange.archive.wrapping import unwrapped
from radassist.imaging.files import describe

COLUMNS = ("accession", "findings", "impression", "reader")
DELIMITERS = ",;\t|"
LINES_ABOVE_HEADER = 20
LONGEST_TEXT = 20_000

AS_TEXT = re.compile(r"""="(.*)"|'(.*)""")
"""The two ways to make a spreadsheet leave a number alone."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    accession: str
    findings: str
    impression: str
    reader: str
    fault: str | None = None


def read_rows(path: Path, encoding: str = "utf-8-sig") -> list[Row]:
    lines = _read_lines(path, encoding)
    start, delimiter, names = _find_header(path, lines)
    places = [names.index(column) for column in COLUMNS]
    rows, number = [], start + 1
    try:
        for cells in csv.reader(
            lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True
        ):
            number += 1
            if any(map(str.strip, cells)) and _names(cells) != names:
                rows.append(_row(number, cells, places, len(names)))
    except csv.Error as error:
        raise RadAssistError(
            f"{path}, row {number + 1}: a quotation mark is out of place ({error})."
        ) from error
    return rows


def _read_lines(path: Path, encoding: str) -> list[str]:
    try:
        with path.open("rb") as file:
            # Excel's "Unicode text" says what it is.
            encoding = "utf-16" if file.read(2) in (BOM_UTF16_LE, BOM_UTF16_BE) else encoding
        # Fixed-width exports pad their fields with NULs.
        text = path.read_text(encoding=encoding).removeprefix("\ufeff").replace("\0", "")
        return io.StringIO(text).readlines()
    except UnicodeError as error:
        name = encoding.removesuffix("-sig").upper()
        raise RadAssistError(
            f"{path} is not {name} text. Save it as CSV UTF-8, or name its encoding"
            " (cp1252 for Excel's plain CSV in Western Europe and the Americas)."
        ) from error
    except LookupError as error:
        raise RadAssistError(f"{encoding} is not the name of a text encoding.") from error
    except OSError as error:
        raise RadAssistError(f"{path}: {describe(error)}") from error


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line and the delimiter that give most of the columns. A title may stand above."""
    candidates = [
        (index, delimiter, _names(line.split(delimiter)))
        for index, line in enumerate(lines[:LINES_ABOVE_HEADER])
        for delimiter in DELIMITERS
    ]
    if not candidates:
        raise RadAssistError(f"{path} is empty.")
    start, delimiter, _ = max(candidates, key=lambda one: len(set(one[2]) & set(COLUMNS)))
    names = _names(next(csv.reader([lines[start][:LONGEST_TEXT]], delimiter=delimiter), []))
    if missing := [column for column in COLUMNS if column not in names]:
        raise RadAssistError(
            f"{path} has no column {', '.join(missing)}. Its header must name {', '.join(COLUMNS)}."
        )
    if doubled := [column for column in COLUMNS if names.count(column) > 1]:
        raise RadAssistError(f"{path} has two columns named {doubled[0]}.")
    return start, delimiter, names


def _names(cells: list[str]) -> list[str]:
    names = [cell.strip().strip('"').strip().casefold() for cell in cells]
    return [re.sub(r"(?<=^accession)[ _]?(number|no\.?|#)$", "", name) for name in names]


def _row(number: int, cells: list[str], places: list[int], width: int) -> Row:
    accession, findings, impression, reader = (
        cells[place].strip() if place < len(cells) else "" for place in places
    )
    if guarded := AS_TEXT.fullmatch(accession):
        accession = (guarded[1] or guarded[2] or "").strip()
    fault = None
    if any(map(str.strip, cells[width:])):
        fault = "it has more cells than the header: text that holds the separator needs quotes"
    elif len(cells) <= max(places):
        fault = "it has fewer cells than the header: it is cut short, or its text needs quotes"
    elif not accession:
        fault = "it has no accession number"
    elif not findings and not impression:
        fault = "it has no findings and no impression"
    elif len(findings) + len(impression) > LONGEST_TEXT:
        fault = f"its text is over {LONGEST_TEXT:,} characters"
    return Row(number, accession, unwrapped(findings), unwrapped(impression), reader, fault)
