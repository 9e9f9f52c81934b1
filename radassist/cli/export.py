"""`radassist export`."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from radassist.cli.options import Subparsers
from radassist.cli.terminal import complain
from radassist.errors import RadAssistError
from radassist.exchange.formats import Format

if TYPE_CHECKING:
    from radassist.workflow.exporting import Exporter

KEY_IMAGES = "key-images"


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a study's report to a file",
        description="Write a study's signed report, with its addenda, to a file. A report that is "
        "not yet signed can be had as txt or pdf, headed as unsigned.",
    )
    parser.add_argument("accession", metavar="ACCESSION", help="for a PNG or JPEG, its file name")
    parser.add_argument("--format", required=True, choices=[*map(str, Format), KEY_IMAGES])
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=f"for {KEY_IMAGES}, a folder for the DICOM files",
    )
    parser.add_argument(
        "--key-images",
        action=argparse.BooleanOptionalAction,
        help="show key images in a PDF (default: in pdf, but not in dicom-pdf)",
    )
    parser.add_argument(
        "--unsigned",
        action="store_true",
        help="write the unsigned text of a study that also has a signed report",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from radassist.records.settings import load_settings
    from radassist.records.store import Records
    from radassist.workflow.exporting import Exporter

    if arguments.key_images and arguments.format not in (Format.PDF, Format.DICOM_PDF):
        raise RadAssistError("Only pdf and dicom-pdf can show key images.")
    with closing(Records()) as records:
        study = records.by_accession(arguments.accession)
        exporter = Exporter(records, study, load_settings().reader_name)
        if exporter.signed and not arguments.unsigned:
            _export_signed(exporter, arguments)
        else:
            _export_unsigned(exporter, arguments)
    return 0


def _export_signed(exporter: "Exporter", arguments: argparse.Namespace) -> None:
    if arguments.format == KEY_IMAGES:
        exporter.save_key_images(arguments.output)
    else:
        format, chosen = Format(arguments.format), arguments.key_images
        key_images = format is Format.PDF if chosen is None else chosen
        exporter.save_signed(arguments.output, format, key_images=key_images)
    if exporter.unsigned():
        complain("this study also has unsigned text, which is left out: see --unsigned")


def _export_unsigned(exporter: "Exporter", arguments: argparse.Namespace) -> None:
    sheet = exporter.unsigned()
    if sheet is None:
        lacks = "unsigned text" if exporter.signed else "report yet"
        raise RadAssistError(f"Study {arguments.accession} has no {lacks}.")
    if arguments.format == KEY_IMAGES or arguments.key_images:
        raise RadAssistError("Only a signed report has key images.")
    exporter.save_unsigned(arguments.output, Format(arguments.format), sheet)
    complain("this text is not signed, and the file is headed so")
