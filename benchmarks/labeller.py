"""Score the report labeller against a collection's own codes.

python -m benchmarks.labeller OPENI_FOLDER val
"""

import argparse
import time
from pathlib import Path
from statistics import mean

from radassist.language.labeller import label_report
from radassist.language.tags import TAGS, State
from radassist.learning.collections import read_collection

READINGS = {"present": {State.PRESENT}, "present or unsure": {State.PRESENT, State.UNSURE}}


def f1(coded: set[str], found: set[str]) -> float:
    return 2 * len(coded & found) / (len(coded) + len(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("split", choices=("train", "val", "test"))
    arguments = parser.parse_args()
    studies = {e.study: e for e in read_collection(arguments.folder) if e.split == arguments.split}

    started = time.process_time()
    read = {study: label_report(f"{e.findings}\n{e.impression}") for study, e in studies.items()}
    seconds = time.process_time() - started

    print(f"| Tag | Coded | {' | '.join(f'F1, {name}' for name in READINGS)} |")
    rows = []
    for tag in TAGS:
        coded = {study for study, example in studies.items() if example.labels[tag]}
        if coded:
            said = {study: tags[tag].state for study, tags in read.items() if tag in tags}
            row = [f1(coded, {s for s in said if said[s] in kept}) for kept in READINGS.values()]
            rows.append(row)
            print(f"| {tag} | {len(coded)} | {' | '.join(f'{score:.2f}' for score in row)} |")
    print(
        f"| macro | | {' | '.join(f'{mean(scores):.3f}' for scores in zip(*rows, strict=True))} |"
    )
    print(f"{len(studies)} reports, {1000 * seconds / len(studies):.2f} ms of CPU each")


if __name__ == "__main__":
    main()
