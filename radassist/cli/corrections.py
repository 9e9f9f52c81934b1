"""The commands that move signed reports in and out."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from radassist.cli.options import Subparsers
from radassist.cli.terminal import complain


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "import-reports",
        help="load a site's signed reports, to learn from",
        description="Load a site's signed reports. They stay out of the worklist, and are never "
        "sent anywhere by themselves. It is safe to repeat.",
    )
    parser.add_argument(
        "table", type=Path, metavar="CSV", help="columns: accession, findings, impression, reader"
    )
    parser.add_argument(
        "--images", type=Path, required=True, metavar="DIR", help="matched by Accession Number"
    )
    parser.add_argument("--encoding", default="utf-8-sig", help="of the CSV, if it is not UTF-8")
    parser.set_defaults(run=run_import)


def run_import(arguments: argparse.Namespace) -> int:
    from radassist.records.store import Records
    from radassist.workflow.corrections.importing import import_reports

    with closing(Records()) as records:
        result = import_reports(
            records, arguments.table, arguments.images, encoding=arguments.encoding, progress=show
        )
    for problem in (*result.unreadable, *result.refused):
        complain(problem)
    print(result.summary)
    return int(bool(result.refused))


def show(stage: str, done: int, total: int) -> None:
    """The cursor goes back to the start of the line, so whatever is printed next replaces it."""
    if sys.stderr.isatty():
        count = f"{done:,} of {total:,}" if total else f"{done:,}"
        print(f"{stage}: {count}".ljust(40), end="\r", file=sys.stderr)
