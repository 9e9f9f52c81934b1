"""Indiana University's Open-i collection (Demner-Fushman et al. 2016)."""

from pathlib import Path
from xml.etree import ElementTree

from radassist.drafting.draft import View
from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.imaging.headers import read_header
from radassist.learning.collections.codes import OPENI_MESH, match_codes, mesh_sides
from radassist.learning.collections.tables import (
    index_images,
    parse_split,
    read_table,
    split_by_hash,
)
from radassist.learning.example import Example


def read_openi(folder: Path) -> list[Example]:
    """The widely shared conversion to CSV, which also gives each image's view."""
    images, splits = index_images(folder), read_splits(folder)
    table = read_table(folder / "indiana_reports.csv", "uid", "MeSH", "findings", "impression")
    reports = {row["uid"]: row for row in table}
    return [
        example(
            reports[row["uid"]],
            splits,
            images[row["filename"]],
            lateral=is_lateral(row["projection"]),
            aspect=float(row.get("original_columns") or 1) / float(row.get("original_rows") or 1),
        )
        for row in read_table(folder / "indiana_projections.csv", "uid", "filename", "projection")
        if row["filename"] in images and row["uid"] in reports
    ]


def read_openi_xml(folder: Path) -> list[Example]:
    """As the NLM publishes it. Its files do not give the view, so the shipped model tells it."""
    images, splits, model = index_images(folder), read_splits(folder), Model()
    examples = []
    for path in sorted((folder / "ecgen-radiology").glob("*.xml")):
        try:
            root = ElementTree.parse(path).getroot()
        except ElementTree.ParseError as error:
            raise RadAssistError(f"{path} is not a report: {error}") from error
        codes = ";".join((code.text or "").strip() for code in root.iterfind(".//MeSH/major"))
        report = {"uid": path.stem, "MeSH": codes, "findings": "", "impression": ""}
        report |= {t.get("Label", "").lower(): t.text or "" for t in root.iter("AbstractText")}
        names = [f"{image.get('id')}.png" for image in root.iter("parentImage")]
        for image in (images[name] for name in names if name in images):
            percepts, _ = model.perceive(read_header(image), {})
            if percepts and (view := percepts[0].verdict.view) is not View.OTHER:
                examples.append(example(report, splits, image, lateral=view is View.LATERAL))
    return examples


def is_lateral(projection: str) -> bool:
    if projection.lower() not in ("frontal", "lateral"):
        raise RadAssistError(f"{projection!r} is not a projection: use Frontal or Lateral.")
    return projection.lower() == "lateral"


def read_splits(folder: Path) -> dict[str, str]:
    path = folder / "splits.csv"
    rows = read_table(path, "uid", "split") if path.exists() else []
    return {row["uid"]: row["split"] for row in rows}


def example(
    report: dict[str, str], splits: dict[str, str], path: Path, *, lateral: bool, aspect: float = 1
) -> Example:
    uid = report["uid"]
    return Example(
        collection="openi",
        study=uid,
        patient=uid,
        split=parse_split(splits[uid]) if uid in splits else split_by_hash(uid),
        path=path,
        lateral=lateral,
        aspect=aspect,
        labels=match_codes(OPENI_MESH, report["MeSH"]),
        sides=mesh_sides(report["MeSH"]),
        findings=report["findings"],
        impression=report["impression"],
    )
