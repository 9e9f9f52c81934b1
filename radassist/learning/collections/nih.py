"""The NIH Clinical Center's ChestX-ray14 (Wang et al. 2017)."""

from collections import defaultdict
from pathlib import Path

from radassist.learning.collections.codes import NIH_LABELS, match_codes
from radassist.learning.collections.tables import (
    index_images,
    parse_split,
    read_table,
    split_by_hash,
)
from radassist.learning.example import Box, Example, Split

TABLES = ("labels.csv", "Data_Entry_2017_v2020.csv", "Data_Entry_2017.csv")
COLUMNS = ("Image Index", "Finding Labels", "Patient ID", "Patient Age", "View Position")
PUBLISHED_SIZE = 1024


def read_nih(folder: Path) -> list[Example]:
    images, boxes = index_images(folder), read_boxes(folder)
    test_list = folder / "test_list.txt"
    tested = set(test_list.read_text().split()) if test_list.exists() else None

    def split(row: dict[str, str]) -> Split:
        if "split" in row:
            return parse_split(row["split"])
        hashed = split_by_hash(row["Patient ID"])
        if tested is None:
            return hashed
        return "test" if row["Image Index"] in tested else "val" if hashed == "val" else "train"

    table = next(folder / name for name in TABLES if (folder / name).exists())
    examples = []
    for row in read_table(table, *COLUMNS):
        if (name := row["Image Index"]) not in images:
            continue
        age, sex = read_age(row["Patient Age"]), row.get("Patient Gender") or row.get("Patient Sex")
        labels = match_codes(NIH_LABELS, row["Finding Labels"]) | {
            "age": min(age, 100) / 100,
            "female": float(sex == "F"),
            "anteroposterior": float(row["View Position"] == "AP"),
        }
        examples.append(
            Example(
                collection="nih",
                study=name,
                patient=row["Patient ID"],
                split=split(row),
                path=images[name],
                labels=labels,
                boxes=tuple(boxes[name]),
                age=age,
                sex=sex,
                projection=row["View Position"],
            )
        )
    return examples


def read_age(text: str) -> int:
    """The first release wrote ages as DICOM does: 058Y, or 007M for an infant."""
    return 0 if text.endswith(("M", "W", "D")) else int(text.removesuffix("Y"))


def read_boxes(folder: Path) -> dict[str, list[tuple[str, Box]]]:
    # The published header, "Bbox [x,y,w,h]", is not quoted, so it splits at its commas.
    layouts = {
        "boxes.csv": (1, ("image", "finding", "x", "y", "w", "h")),
        "BBox_List_2017.csv": (
            PUBLISHED_SIZE,
            ("Image Index", "Finding Label", "Bbox [x", "y", "w", "h]"),
        ),
    }
    boxes = defaultdict(list)
    for name, (scale, columns) in layouts.items():
        for row in read_table(folder / name, *columns) if (folder / name).exists() else ():
            image, finding, *numbers = (row[column] for column in columns)
            x, y, width, height = (float(number) / scale for number in numbers)
            tag = next(tag for tag, hit in match_codes(NIH_LABELS, finding).items() if hit)
            boxes[image].append((tag, (x, y, width, height)))
    return boxes
