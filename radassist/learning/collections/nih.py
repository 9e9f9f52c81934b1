"""The NIH Clinical Center's ChestX-ray14 (Wang et al. 2017)."""

from collections import defaultdict
from pathlib import Path

from radassist.learning.collections.codes import NIH_LABELS, match_codes
from radassist.learning.collections.tables import index_images, parse_split, read_table
from radassist.learning.example import Box, Example


def read_nih(folder: Path) -> list[Example]:
    images = index_images(folder)
    boxes = read_boxes(folder)
    examples = []
    for row in read_table(folder / "labels.csv", "Image Index", "Finding Labels", "split"):
        name, age = row["Image Index"], int(row["Patient Age"])
        labels = match_codes(NIH_LABELS, row["Finding Labels"]) | {
            "age": min(age, 100) / 100,
            "female": float(row["Patient Gender"] == "F"),
            "anteroposterior": float(row["View Position"] == "AP"),
        }
        examples.append(
            Example(
                collection="nih",
                study=name,
                patient=row["Patient ID"],
                split=parse_split(row["split"]),
                path=images[name],
                labels=labels,
                boxes=tuple(boxes[name]),
                age=age,
                sex=row["Patient Gender"],
                projection=row["View Position"],
            )
        )
    return examples


def read_boxes(folder: Path) -> dict[str, list[tuple[str, Box]]]:
    boxes = defaultdict(list)
    if (folder / "boxes.csv").exists():
        for row in read_table(folder / "boxes.csv", "image", "finding", *"xywh"):
            x, y, width, height = (float(row[column]) for column in "xywh")
            tag = next(tag for tag, hit in match_codes(NIH_LABELS, row["finding"]).items() if hit)
            boxes[row["image"]].append((tag, (x, y, width, height)))
    return boxes
