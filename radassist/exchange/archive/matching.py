"""Which study each row is about. Only an exact accession number matches, and not always then.

A spreadsheet turns 00123 into 123, and keeps 15 digits of a longer number. What is left may be
another patient's accession number, so a row that could have come about that way is refused.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal

from radassist.errors import RadAssistError
from radassist.exchange.archive.table import Row
from radassist.imaging.study import Study

SPREADSHEET_DIGITS = 15
NUMBER = re.compile(r"[+-]?\d{1,64}(\.\d{0,64})?([Ee][+-]?\d{1,3})?", re.ASCII)
SCIENTIFIC = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")
CUT_TO_ZEROS = re.compile(rf"[1-9]\d{{{SPREADSHEET_DIGITS - 1}}}0+")
REMEDY = "Export the accession column again, as text"


class Matcher:
    def __init__(self, rows: Sequence[Row], studies: Sequence[Study]) -> None:
        self._studies = defaultdict[str, list[Study]](list)
        self._rows = defaultdict[str, list[Row]](list)
        self._lookalikes = defaultdict[Decimal, set[str]](set)
        for row in rows:
            self._rows[row.accession].append(row)
        for study in studies:
            self._studies[study.accession].append(study)
            # One that a row spells in full has evidently come through unharmed.
            if study.accession not in self._rows or _is_plain(study.accession):
                for value in _as_numbers(study.accession):
                    self._lookalikes[value].add(study.accession)
        self._long_numbers_intact = any(
            re.fullmatch(r"[1-9]\d+", accession) and not _is_plain(accession)
            for accession in self._rows
        )

    def study_of(self, row: Row) -> Study:
        """Raises with the reason why the row cannot be matched."""
        if reason := row.fault or self._mangling(row.accession) or self._doubt(row):
            raise RadAssistError(reason)
        return self._studies[row.accession][0]

    def _mangling(self, accession: str) -> str | None:
        if SCIENTIFIC.fullmatch(accession):
            return f"a spreadsheet has rounded this number. {REMEDY}"
        if CUT_TO_ZEROS.fullmatch(accession) and not self._long_numbers_intact:
            return f"a spreadsheet may have turned this number's last digits to zeros. {REMEDY}"
        # A spreadsheet writes no leading zero, so a number that has one is as it was.
        if NUMBER.fullmatch(accession) and not re.match(r"0\d", accession):
            rivals = self._lookalikes[Decimal(accession)] - {accession}
            if rivals:
                return f"it may be what a spreadsheet made of {min(rivals)}. {REMEDY}"
        return None

    def _doubt(self, row: Row) -> str | None:
        studies = self._studies[row.accession]
        if not studies:
            return "no image has this accession number"
        if len(studies) > 1:
            return f"{len(studies)} studies have this accession number"
        for other in self._rows[row.accession]:
            if not other.fault and _words(other) != _words(row):
                return f"row {other.number} has another report for this accession number"
        return None


def _words(row: Row) -> tuple[list[str], list[str]]:
    return row.findings.split(), row.impression.split()


def _as_numbers(accession: str) -> set[Decimal]:
    """Excel cuts a long number short, and LibreOffice rounds it."""
    if not NUMBER.fullmatch(accession):
        return set()
    roundings = (ROUND_DOWN, ROUND_HALF_UP)
    return {Context(SPREADSHEET_DIGITS, r).create_decimal(accession) for r in roundings}


def _is_plain(accession: str) -> bool:
    """A spreadsheet would save it as it is."""
    return all(f"{value:f}" == accession for value in _as_numbers(accession))
