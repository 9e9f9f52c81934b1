"""Indiana University's Open-i collection (Demner-Fushman et al. 2016)."""

from pathlib import Path

from radassist.learning.collections.codes import OPENI_MESH, match_codes, mesh_sides
from radassist.learning.collections.tables import index_images, parse_split, read_table
from radassist.learning.example import Example


def read_openi(folder: Path) -> list[Example]:
    images = index_images(folder)
    splits = {row["uid"]: row["split"] for row in read_table(folder / "splits.csv", "uid", "split")}
    reports = {row["uid"]: row for row in read_table(folder / "indiana_reports.csv", "uid", "MeSH")}
    examples = []
    for row in read_table(folder / "indiana_projections.csv", "uid", "filename", "projection"):
        report = reports[row["uid"]]
        examples.append(
            Example(
                collection="openi",
                study=row["uid"],
                patient=row["uid"],
                split=parse_split(splits[row["uid"]]),
                path=images[row["filename"]],
                lateral=row["projection"] == "Lateral",
                labels=match_codes(OPENI_MESH, report["MeSH"]),
                sides=mesh_sides(report["MeSH"]),
                findings=report["findings"],
                impression=report["impression"],
            )
        )
    return examples
