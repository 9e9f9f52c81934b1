"""Writing to a terminal."""

import re
import sys

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def one_line(text: object) -> str:
    """File names and headers may hold line breaks and escape sequences."""
    return CONTROL_CHARACTERS.sub(" ", str(text))


def complain(message: object) -> None:
    print(f"radassist: {one_line(message)}", file=sys.stderr)
