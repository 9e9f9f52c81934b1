"""`python -m benchmarks.fuzz` opens mutated images, and looks for a crash or a hang.

A file may be refused, but only with a message that names it. Case N is the same on every run.
"""

import argparse
import faulthandler
import random
import resource
import shutil
import time
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

from radassist.imaging.files import UnreadableFile
from radassist.imaging.listing import find_studies
from radassist.imaging.radiograph import load_radiograph
from tests.dicom_files import build_dicom, encoded, with_syntax, zipped
from tests.imaging.forms import COMPRESSED, FORMS, PICTURES

HANG_SECONDS = 30
EXTREMES = (
    b"\0\0",
    b"\xff\xff",
    b"\xff\x7f",
    b"\x1f\x1f",
    b"\0\0\0\x80",
    b"\xff" * 4,
    b"1e99",
    b"-",
)


def build_seeds(folder: Path) -> list[list[bytes]]:
    """In families, which are chosen equally often."""
    shutter = build_dicom(
        ShutterShape=["CIRCULAR", "POLYGONAL"],
        CenterOfCircularShutter=[20, 20],
        RadiusOfCircularShutter=19,
        VerticesOfThePolygonalShutter=[2, 3, 2, 30, 40, 30],
        PixelSpacing=[0.2, 0.1],
    )
    plain = [encoded(shutter), *(encoded(form()) for form in FORMS.values())]
    compressed = [encoded(with_syntax(*form)) for form in COMPRESSED.values()]
    for name, write in PICTURES.items():
        write(folder / name)
    pictures = [(folder / name).read_bytes() for name in PICTURES]
    files = {"a/IM1": compressed[0], "b.png": pictures[0]}
    archives = [zipped(files | {"c.zip": zipped(files)}, method) for method in (0, 8, 12, 14)]
    return [plain, compressed, pictures, archives]


def mutate(content: bytes, chance: random.Random) -> bytes:
    data = bytearray(content)
    for _ in range(chance.choice((1, 1, 2, 4, 12))):
        # Structure is densest at both ends.
        near = chance.randrange(min(len(data), 1000) + 1)
        at = chance.choice((near, len(data) - near, chance.randrange(len(data) + 1)))
        extreme, length = chance.choice(EXTREMES), chance.randrange(1, 40)
        removed, inserted = chance.choices(
            [
                (1, chance.randbytes(1)),
                (len(extreme), extreme),
                (length, b""),
                (0, data[near : near + length]),
                (len(data), b""),
            ],
            weights=(10, 10, 1, 1, 1),
        )[0]
        data[at : at + removed] = inserted
    return bytes(data)


def try_opening(path: Path) -> str:
    listing = find_studies([path])
    problems = list(listing.problems)
    for image in (image for study in listing.studies for image in study.images):
        try:
            load_radiograph(image).display()
        except UnreadableFile as error:
            problems.append(error.problem)
    assert all(problem.path.is_relative_to(path) and problem.cause for problem in problems)
    return "refused" if problems else "shown" if listing.studies else "skipped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0, metavar="N")
    arguments = parser.parse_args()
    path = Path(mkdtemp(prefix="fuzz")) / "case"
    print(f"After a crash or a hang, the file at fault is {path}", flush=True)
    families = build_seeds(path.parent)
    outcomes, slowest = Counter[str](), (0.0, 0)
    faulthandler.enable()
    for case in range(arguments.first, arguments.first + arguments.cases):
        chance = random.Random(case)
        path.write_bytes(mutate(chance.choice(chance.choice(families)), chance))
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        start = time.process_time()
        outcomes[try_opening(path)] += 1
        slowest = max(slowest, (time.process_time() - start, case))
    shutil.rmtree(path.parent)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"No crash, no hang: {dict(outcomes)}.")
    print(f"The slowest was case {slowest[1]}, at {slowest[0]:.2f} s. Peak memory: {peak} MB.")


if __name__ == "__main__":
    main()
