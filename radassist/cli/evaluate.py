"""`radassist evaluate`."""

import argparse
from pathlib import Path

from radassist.cli.options import Subparsers
from radassist.cli.train import require_train_extra, show_progress


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("evaluate", help="score a model on data sets")
    parser.add_argument("folders", type=Path, nargs="+", metavar="DATA", help="a data set's folder")
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the shipped model")
    parser.add_argument("--split", choices=("train", "val", "test"), default="test")
    parser.add_argument(
        "--dicom", action="store_true", help="also score as DICOM, at other sizes and windows"
    )
    parser.add_argument(
        "--text", action="store_true", help="score what each drafter writes, and not the findings"
    )
    parser.add_argument(
        "--published",
        type=Path,
        metavar="CSV",
        help="with --text: another model's reports, in the columns uid and report",
    )
    parser.add_argument(
        "-o", "--out", type=Path, metavar="DIR", help="write scores.json and the plots here"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    require_train_extra()
    show_progress()

    from msgspec import json

    from radassist.drafting.model import Model
    from radassist.learning.collections import read_collection
    from radassist.learning.evaluation import scoring, tables, text

    model, split, out = Model(arguments.model), arguments.split, arguments.out
    examples = [example for folder in arguments.folders for example in read_collection(folder)]
    if out:
        out.mkdir(parents=True, exist_ok=True)
    scores: object
    if arguments.text or arguments.published:
        chosen = [example for example in examples if example.split == split]
        scores = compared = text.compare_drafters(model, chosen, arguments.published)
        print(*text.text_table(compared), sep="\n")
    else:
        scores = found = scoring.score(model, examples, split, dicom=arguments.dicom, plots=out)
        print(*tables.as_markdown(found), sep="\n")
    if out:
        (out / "scores.json").write_bytes(json.format(json.encode(scores)))
    return 0
