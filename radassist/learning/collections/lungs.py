"""Frontal images with lung masks: images from Cohen et al., masks from V7 Labs."""

from pathlib import Path

from radassist.learning.collections.tables import parse_split, read_table
from radassist.learning.example import Example


def read_lungs(folder: Path) -> list[Example]:
    return [
        Example(
            collection="lungs",
            study=row["id"],
            patient=row["patient"],
            split=parse_split(row["split"]),
            path=folder / "images" / f"{row['id']}.jpg",
            lateral=row["view"] == "L",
        )
        for row in read_table(folder / "index.csv", "id", "patient", "view", "split")
    ]


def mask_path(example: Example) -> Path:
    return example.path.parent.parent / "masks" / f"{example.study}.png"
