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
    if output.exists() and source.exists() and output.samefile(source):
        raise RadAssistError(f"{output}: that would overwrite the source image")
    radiograph = load_radiograph(header)
    (rows, columns), aspect = radiograph.shape, radiograph.aspect
    # A PNG's pixels are square. Only ever enlarging loses no detail.
    size = round(columns * max(1, 1 / aspect)), round(rows * max(1, aspect))
    picture = Image.fromarray(radiograph.display()).resize(size, Image.Resampling.BICUBIC)
    try:
        picture.save(output, compress_level=3)
    except OSError as error:
        raise RadAssistError(f"{output}: cannot write: {describe(error)}") from error
    if header.notice:
        complain(f"{source}: {header.notice}")
    return 0
