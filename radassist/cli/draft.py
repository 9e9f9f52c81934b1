"""`radassist draft`."""

import argparse
import sys
from pathlib import Path

from radassist.cli.options import Subparsers, add_device_option, add_model_option
from radassist.cli.terminal import complain
from radassist.drafting.devices import Device
from radassist.language.slots import Style


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "draft",
        help="print a draft report for each study",
        description="Print an unsigned draft report for each study. Nothing is stored.",
    )
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="files, folders or ZIPs"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one line of JSON for each study")
    form.add_argument("--csv", action="store_true", help="one row for each study")
    parser.add_argument(
        "--force", action="store_true", help="draft declined studies too, marked as forced"
    )
    parser.add_argument(
        "--style",
        choices=[style.value for style in Style],
        default=Style.PROSE,
        help="how the report is worded (default: %(default)s)",
    )
    parser.add_argument(
        "--drafter", metavar="NAME", help="which of the model's drafters words the report"
    )
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from radassist.cli.draft_formats import write_csv, write_json, write_text
    from radassist.workflow.batch import draft_paths

    write = write_json if arguments.json else write_csv if arguments.csv else write_text
    results = draft_paths(
        arguments.paths,
        model=arguments.model,
        drafter=arguments.drafter,
        force=arguments.force,
        style=Style(arguments.style),
        device=Device(arguments.device),
    )
    status, told = 0, False
    for position, result in enumerate(results):
        if result.placement.gpu_failed and not told:
            complain(f"drafting on the {result.placement}")
            told = True
        write(result, first=position == 0)
        sys.stdout.flush()
        for problem in result.draft.problems:
            complain(problem)
            status = 1
    return status
