"""`radassist doctor`."""

import argparse

from radassist.cli.options import Subparsers, add_device_option, add_model_option
from radassist.cli.terminal import one_line
from radassist.drafting.devices import Device


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "doctor",
        help="check the model, device, decoders, storage and servers",
        description="Try each part of the set-up. No patient's data is shown or sent.",
    )
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from radassist.workflow.doctor import examine

    status = 0
    for part, passed, message in examine(arguments.model, Device(arguments.device)):
        print(f"{'ok' if passed else 'FAILED':<7}{part:<10}{one_line(message)}", flush=True)
        if not passed:
            status = 1
    return status
