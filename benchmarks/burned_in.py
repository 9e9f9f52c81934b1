"""How well burned-in text is masked, on real radiographs with and without text drawn on them.

python -m benchmarks.burned_in DATA --fonts /usr/share/fonts [--split test] [--count 300]
"""

import argparse
import csv
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from radassist.exchange.training_export.burned_in import middle, without_text
from radassist.imaging.headers import read_header
from radassist.imaging.radiograph import load_radiograph
from radassist.imaging.sample import sample_radiograph
from radassist.records.corrections.pixels import reduced

NAMES = ["OKAFOR, NGOZI", "Lindqvist^Per", "maria garcia", "LI WEI", "Иванова Анна", "Tran T."]
TEXTS = {
    "of 6 to 9 px": ((6, 9), "contrasting"),
    "of 9 to 28 px": ((9, 28), "contrasting"),
    "of 28 to 50 px": ((28, 50), "contrasting"),
    "of 9 to 28 px, faint": ((9, 28), "faint"),
    "of 4 to 9 px, white": ((4, 9), "white"),
    "of 9 to 28 px, white": ((9, 28), "white"),
}
FAINT = 50
VISIBLE = 20
"""Grey levels by which a drawn pixel must differ to count as ink."""


def radiographs(data: Path, split: str, count: int):
    """Each at the size at which it would be kept."""

    def rows(name):
        with (data / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    studies = {row["uid"] for row in rows("openi/splits.csv") if row["split"] == split}
    names = {
        "openi": [
            r["filename"] for r in rows("openi/indiana_projections.csv") if r["uid"] in studies
        ],
        "nih320": [r["Image Index"] for r in rows("nih320/labels.csv") if r["split"] == split],
    }
    for source, files in names.items():
        for name in random.Random(0).sample(files, min(count, len(files))):
            yield source, Image.open(data / source / "images" / name).convert("L")
    for row in [row for row in rows("lungs/index.csv") if row["split"] == split][:count]:
        (path,) = (data / "lungs/images").glob(f"{row['id']}.*")
        yield "lungs", reduced(np.asarray(Image.open(path).convert("L")))
    for name in ("RG1_UNCR.dcm", "RG3_UNCR.dcm"):
        (header,) = read_header(sample_radiograph().with_name(name)).images
        picture = reduced(load_radiograph(header).display())
        for _ in range(max(1, count // 10)):
            yield "pydicom-data", picture


def identifier(chance: random.Random) -> str:
    name, number = chance.choice(NAMES), f"{chance.randrange(10**8):08}"
    day = f"{chance.randint(1, 28):02}/{chance.randint(1, 12):02}/{chance.randint(1930, 2026)}"
    return chance.choice([name, number, day, f"{name}  {number}", f"{name}\nID {number}\n{day}"])


def stamped(picture, text, fonts, chance, *, sizes, turned=False, tone="contrasting"):
    """Drawn at three times the size and then reduced, as a kept image is. Mostly near an edge."""
    width, height = (3 * side for side in picture.size)
    size = chance.uniform(*sizes) * min(width, height)
    font = ImageFont.truetype(chance.choice(fonts), size)
    box = ImageDraw.Draw(picture).multiline_textbbox((0, 0), text, font)
    label = Image.new("L", (int(box[2]) + 1, int(box[3]) + 1))
    ImageDraw.Draw(label).multiline_text((0, 0), text, 255, font)
    if turned:
        label = label.rotate(90, expand=True)
    x, y = (chance.choice([0.01, 0.05, 0.95, 0.99, chance.random()]) for _ in "xy")
    layer = Image.new("L", (width, height))
    layer.paste(
        label, (int(x * max(0, width - label.width)), int(y * max(0, height - label.height)))
    )
    alpha, grey = np.asarray(layer.reduce(3)) / 255, np.asarray(picture)
    ink = chance.choice([255, 255, 200]) if np.average(grey, weights=alpha) < 140 else 0
    if tone == "white":
        ink = 255
    elif tone == "faint":
        ink = np.clip(grey + (FAINT if ink else -FAINT) * 1.0, 0, 255)
    return np.rint(grey + alpha * (ink - grey.astype(float))).astype(np.uint8)


def outcome(before, after):
    result = without_text(after)
    if result is None:
        return "held back"
    change = abs(after.astype(int) - before)
    ink = change >= min(VISIBLE, change.max())
    # A masked pixel is black, as dark ink may be: tell them apart by the neighbours.
    hidden = (result == 0) & (np.roll(result, 1, 0) == 0) & (np.roll(result, 1, 1) == 0)
    left = (ink & ~hidden).sum() / ink.sum() if result is not after else 1
    return "masked" if left <= 0.01 else "partly masked" if left < 0.9 else "missed"


def fate(grey):
    result = without_text(grey)
    if result is None or result is grey:
        return "untouched" if result is grey else "held back"
    return "masked in the middle" if middle(result != grey).any() else "masked at the edge"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fonts", type=Path, required=True, help="a folder of TrueType fonts")
    parser.add_argument("--split", default="test")
    parser.add_argument("--count", type=int, default=300)
    arguments = parser.parse_args()
    fonts, chance = sorted(arguments.fonts.rglob("*.ttf")), random.Random(arguments.split)
    results, seconds = defaultdict(Counter), []
    for source, picture in radiographs(arguments.data, arguments.split, arguments.count):
        grey, started = np.asarray(picture), time.process_time()
        results[source, "as published"][plain := fate(grey)] += 1
        seconds.append(time.process_time() - started)
        if plain == "untouched":
            marked = stamped(picture, chance.choice("LR"), fonts, chance, sizes=(0.03, 0.07))
            results[source, "with a side marker"][fate(marked)] += 1
        for name, (pixels, tone) in TEXTS.items():
            sizes, turned = [each / min(picture.size) for each in pixels], chance.random() < 0.15
            drawn = stamped(
                picture, identifier(chance), fonts, chance, sizes=sizes, turned=turned, tone=tone
            )
            results[source, f"with text {name}"][outcome(grey, drawn)] += 1
    for (source, case), counts in sorted(results.items()):
        shares = ", ".join(f"{name} {n / counts.total():.1%}" for name, n in counts.most_common())
        print(f"{source}, {case} ({counts.total()}): {shares}")
    print(f"CPU time an image: {1000 * np.median(seconds):.0f} ms")


if __name__ == "__main__":
    main()
