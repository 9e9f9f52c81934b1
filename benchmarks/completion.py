"""`python -m benchmarks.completion OPENI` counts the keystrokes that completion saves.

A typist writes each Findings sentence of the split, and takes an offer only if all of it is right.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from radassist.drafting.model import Model
from radassist.imaging.headers import read_header
from radassist.language.cleaning import free_sentences
from radassist.learning.collections import read_collection
from radassist.learning.example import frontal


def type_out(sentence: str, offer_after: Callable[[str], str | None]) -> tuple[int, int, int]:
    """Keystrokes, offers made and offers taken."""
    typed = keys = made = taken = 0
    while typed < len(sentence):
        offer = offer_after(sentence[:typed])
        right = offer is not None and sentence.startswith(offer, typed)
        typed += len(offer or "") if right else 1
        keys, made, taken = keys + 1, made + bool(offer), taken + right
    return keys, made, taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("val", "test"), default="test")
    parser.add_argument("--studies", type=int, default=200)
    arguments = parser.parse_args()
    model, counts = Model(), []
    for example in frontal(read_collection(arguments.folder), arguments.split)[: arguments.studies]:
        study = read_header(example.path)
        offer_after = partial(model.complete, study, model.draft(study, force=True))
        counts += [(len(s), *type_out(s, offer_after)) for s in free_sentences(example.findings)]
    letters, keys, made, taken = map(sum, zip(*counts, strict=True))
    print(f"{1 - keys / letters:.1%} of {letters} keystrokes saved")
    print(f"an offer after {made / keys:.0%} of keystrokes; {taken} taken")


if __name__ == "__main__":
    main()
