"""MIMIC-CXR-JPG (Johnson et al. 2019), with MIMIC-CXR's reports where they lie beside it."""

import re
from pathlib import Path

from radassist.language.labeller import label_report
from radassist.language.tags import TAGS, State
from radassist.learning.collections.tables import parse_split, read_table
from radassist.learning.example import Example

SPLITS, METADATA, LABELS = (
    f"mimic-cxr-2.0.0-{n}.csv.gz" for n in ("split", "metadata", "chexpert")
)
CHEXPERT = {
    "cardiomegaly": ("Cardiomegaly",),
    "pleural_effusion": ("Pleural Effusion",),
    "atelectasis": ("Atelectasis",),
    "lung_opacity": ("Lung Opacity", "Consolidation", "Pneumonia"),
    "pulmonary_edema": ("Edema",),
    "pneumothorax": ("Pneumothorax",),
    "nodule_or_mass": ("Lung Lesion",),
    "device": ("Support Devices",),
    "fracture": ("Fracture",),
}
LATERAL = {"PA": False, "AP": False, "LATERAL": True, "LL": True}
HEADING = re.compile(r"^\s*([A-Z][A-Z ()/]+):", re.MULTILINE)


def read_mimic(folder: Path) -> list[Example]:
    metadata = read_table(folder / METADATA, "dicom_id", "ViewPosition")
    views = {row["dicom_id"]: row["ViewPosition"] for row in metadata}
    coded = {row["study_id"]: row for row in read_table(folder / LABELS, "study_id")}
    examples = []
    for row in read_table(folder / SPLITS, "dicom_id", "study_id", "subject_id", "split"):
        patient, study, view = row["subject_id"], row["study_id"], views.get(row["dicom_id"])
        images = folder / "files" / f"p{patient[:2]}" / f"p{patient}" / f"s{study}"
        path = images / f"{row['dicom_id']}.jpg"
        if view not in LATERAL or study not in coded or not path.exists():
            continue
        findings, impression = read_report(images.with_suffix(".txt"))
        labels = text_labels(f"{findings}\n{impression}") if findings else {}
        examples.append(
            Example(
                collection="mimic",
                study=study,
                patient=patient,
                split=parse_split(row["split"]),
                path=path,
                lateral=LATERAL[view],
                labels=labels
                | coded_labels(coded[study])
                | {"anteroposterior": float(view == "AP")},
                findings=findings,
                impression=impression,
                projection=None if LATERAL[view] else view,
            )
        )
    return examples


def read_report(path: Path) -> tuple[str, str]:
    parts = HEADING.split(path.read_text(encoding="utf-8")) if path.exists() else []
    sections = {
        name: " ".join(text.split()) for name, text in zip(parts[1::2], parts[2::2], strict=True)
    }
    return sections.get("FINDINGS", ""), sections.get("IMPRESSION", "")


def coded_labels(row: dict[str, str]) -> dict[str, float]:
    """CheXpert's 1 is present, 0 or nothing absent, and -1 uncertain, which is left unknown."""
    labels = {"abnormal": float(not row.get("No Finding"))}
    for tag, columns in CHEXPERT.items():
        values = {float(row.get(column) or 0) for column in columns}
        if 1 in values or -1 not in values:
            labels[tag] = float(1 in values)
    return labels


def text_labels(report: str) -> dict[str, float]:
    """For the tags that CheXpert lacks."""
    states = {tag: found.state for tag, found in label_report(report).items()}
    return {
        tag: float(states.get(tag) is State.PRESENT)
        for tag in TAGS
        if tag not in CHEXPERT and states.get(tag) is not State.UNSURE
    }
