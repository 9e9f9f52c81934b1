"""What the commands' parsers share."""

import argparse
from pathlib import Path
from typing import TypeAlias

from radassist.drafting.devices import Device

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="use the model in this folder")


def add_device_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=[device.value for device in Device],
        default=Device.AUTO,
        help="where the model runs (default: a GPU if one works, or else the CPU)",
    )
