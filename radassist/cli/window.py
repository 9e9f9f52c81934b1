"""`radassist [PATH...]`, `radassist --accession NUMBER` and `radassist demo`."""

import argparse
from contextlib import closing
from pathlib import Path

from radassist.cli.options import Subparsers, add_device_option, add_model_option
from radassist.cli.terminal import complain
from radassist.drafting.devices import Device
from radassist.errors import RadAssistError

DEFAULT_COMMAND = "open"


def register(subparsers: Subparsers) -> None:
    opener = subparsers.add_parser(DEFAULT_COMMAND, help="open the app (the default)")
    opener.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files, folders or ZIPs"
    )
    opener.add_argument(
        "--accession", metavar="NUMBER", help="open this study, from the worklist or a PACS"
    )
    add_model_option(opener)
    add_device_option(opener)
    opener.set_defaults(run=run_open)

    demo = subparsers.add_parser("demo", help="open the app on a sample chest radiograph")
    add_model_option(demo)
    add_device_option(demo)
    demo.set_defaults(run=run_demo)


def run_open(arguments: argparse.Namespace) -> int:
    if arguments.paths and arguments.accession is not None:
        raise RadAssistError("Give either paths or --accession.")
    return show(arguments.paths, arguments, arguments.accession)


def run_demo(arguments: argparse.Namespace) -> int:
    from radassist.imaging.sample import sample_radiograph

    return show([sample_radiograph()], arguments)


def show(paths: list[Path], options: argparse.Namespace, accession: str | None = None) -> int:
    from radassist.ui.launch import StartError, has_display, launch

    try:
        status = launch(paths, options.model, accession, Device(options.device))
    except StartError as error:
        complain(error)
        if has_display():
            from radassist.ui.failure import show_failure

            show_failure(str(error))
        return 1
    if status is None:
        outcome = "That window is opening it." if paths or accession else "See that window."
        complain(f"RadAssist is already running. {outcome}")
    else:
        _finish_deletions()
    return status or 0


def _finish_deletions() -> None:
    """Once the window has gone, since it can take a minute."""
    from radassist.records.store import Records
    from radassist.workflow.corrections.deleting import finish_deletions

    with closing(Records()) as records:
        finish_deletions(records)
