"""`radassist render`."""

import argparse
from pathlib import Path

from radassist.cli.options import Subparsers
from radassist.cli.terminal import complain
from radassist.errors import RadAssistError


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "render",
        help="write an image as the viewer first shows it",
        description="Write an image as the viewer first shows it: full size, 8-bit grey, "
        "with no overlay.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a DICOM, PNG, JPEG or TIFF file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from PIL import Image

    from radassist.imaging.files import describe
    from radassist.imaging.headers import read_header
    from radassist.imaging.radiograph import load_radiograph

    source: Path = arguments.file
    output: Path = arguments.output
    if output.suffix.lower() != ".png":
        raise RadAssistError(f"{output}: the output is a PNG, so its name must end in .png")
    (header,) = read_header(source).images
    if output.exists() and output.samefile(source):
        raise RadAssistError(f"{output}: that would overwrite the source image")
    picture = Image.fromarray(load_radiograph(header).display())
    try:
        picture.save(output, compress_level=3)
    except OSError as error:
        raise RadAssistError(f"{output}: cannot write: {describe(error)}") from error
    if header.frames > 1:
        complain(f"{source}: only the first of {header.frames} frames is shown")
    return 0
