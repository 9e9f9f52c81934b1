"""The commands that show, move and delete signed reports."""

import argparse
from datetime import date
from pathlib import Path

from radassist.cli.options import Subparsers


def register(subparsers: Subparsers) -> None:
    def add(name: str, what: str, details: str = "") -> argparse.ArgumentParser:
        description = f"{what[0].upper()}{what[1:]}. {details}"
        parser = subparsers.add_parser(name, help=what, description=description)
        parser.set_defaults(run=run, action=name.replace("-", "_"))
        return parser

    parser = add(
        "import-reports",
        "load a site's signed reports, to learn from",
        "They stay out of the worklist, and are never sent anywhere. It is safe to repeat.",
    )
    parser.add_argument(
        "table", type=Path, metavar="CSV", help="columns: accession, findings, impression, reader"
    )
    parser.add_argument(
        "--images", type=Path, required=True, metavar="DIR", help="matched by Accession Number"
    )
    parser.add_argument("--encoding", default="utf-8-sig", help="of the CSV, if it is not UTF-8")

    parser = add(
        "export-training",
        "write signed reports and their images, de-identified, to a folder",
        "train and finetune read it.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or an empty folder")
    contents = parser.add_mutually_exclusive_group()
    contents.add_argument(
        "--synthetic",
        action="store_true",
        help="write each report again from its findings, so that no typed text leaves",
    )
    contents.add_argument(
        "--identified",
        action="store_true",
        help="leave the sentences and the pixels as they are, to train within the site",
    )

    parser = add("log", "show how drafts were corrected", "For one report, or for all.")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("accession", nargs="?", metavar="ACCESSION")
    which.add_argument("--since", type=date.fromisoformat, default=date.min, metavar="YYYY-MM-DD")
    parser.add_argument("--json", action="store_true")

    add("audit", "list who opened, signed, exported, sent or deleted what, and when")

    parser = add("backup", "write the records to one file", "It is safe while the app is open.")
    parser.add_argument("file", type=Path, metavar="FILE.zip")

    parser = add(
        "restore",
        "add what a backup has and the records lack",
        "Nothing signed since is lost, and no patient deleted since comes back.",
    )
    parser.add_argument("file", type=Path, metavar="FILE.zip")

    parser = add("delete-patient", "delete all that is stored of one patient", "It is for good.")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("number", nargs="?", metavar="ID", help="a patient ID or an accession number")
    who.add_argument(
        "--finish", action="store_true", help="wipe the free space that a deletion has left"
    )
    parser.add_argument("--match", type=int, metavar="N", help="which one, if several are listed")
    parser.add_argument("--yes", action="store_true", help="do not ask")


def run(arguments: argparse.Namespace) -> int:
    from contextlib import closing

    from radassist.cli import corrections_actions
    from radassist.records.store import Records

    with closing(Records()) as records:
        status: int = getattr(corrections_actions, f"run_{arguments.action}")(records, arguments)
    return status
