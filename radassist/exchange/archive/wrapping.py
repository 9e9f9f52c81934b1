"""A RIS wraps its text. Left so, "There is no / pneumothorax" would read as a pneumothorax."""

import re
from itertools import pairwise

FULL_LINE = 35
FULL_LINE_OF_CAPITALS = 50
"""A shorter line was ended by whoever wrote it, as in a list."""

UNFINISHED = re.compile(
    r"(?:,|\b(?:no|not|without|or|nor|and|of|for|with|the|an?|is|are|in|to))$", re.IGNORECASE
)
NEW_ITEM = re.compile(r"\W|\d+[.)] |[A-Za-z ]{1,30}:")


def unwrapped(text: str) -> str:
    """Only white space changes."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    breaks = [" " if _runs_on(*pair) else "\n" for pair in pairwise(lines)]
    return "".join(line + end for line, end in zip(lines, [*breaks, ""], strict=True))


def _runs_on(line: str, following: str) -> bool:
    if not following or line.endswith((".", ":", ";", "?", "!")) or NEW_ITEM.match(following):
        return False
    if UNFINISHED.search(line):
        return True
    if following.isupper():
        return len(line) >= FULL_LINE_OF_CAPITALS
    return len(line) >= FULL_LINE and not following[0].isupper()
