"""`radassist [PATH...]` and `radassist demo`."""

import argparse
from pathlib import Path

from radassist.cli.options import Subparsers, add_model_option

DEFAULT_COMMAND = "open"


def register(subparsers: Subparsers) -> None:
    opener = subparsers.add_parser(DEFAULT_COMMAND, help="open the app (the default)")
    opener.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders")
    add_model_option(opener)
    opener.set_defaults(run=run_open)

    demo = subparsers.add_parser("demo", help="open the app on a sample chest radiograph")
    add_model_option(demo)
    demo.set_defaults(run=run_demo)


def run_open(arguments: argparse.Namespace) -> int:
    return show(arguments.paths, arguments.model)


def run_demo(arguments: argparse.Namespace) -> int:
    from radassist.imaging.sample import sample_radiograph

    return show([sample_radiograph()], arguments.model)


def show(paths: list[Path], model: Path | None) -> int:
    from radassist.ui.app import run

    return run(paths, model)
