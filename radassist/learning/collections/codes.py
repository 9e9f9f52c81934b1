"""How each collection's own codes map to tags and to auxiliary targets.

Auxiliary targets are learned beside the tags, because they teach the encoder more about each
image. They never reach a draft.
"""

import re

from radassist.language.tags import TAGS, Side

OPENI_MESH = {
    "cardiomegaly": r"Cardiomegaly|Cardiac Shadow/enlarged",
    "pleural_effusion": r"Pleural Effusion",
    "atelectasis": r"Atelectasis",
    "lung_opacity": r"Opacity|Airspace Disease|Infiltrate|Consolidation|Pneumonia",
    "pulmonary_edema": r"Pulmonary (Edema|Congestion)",
    "pneumothorax": r"[Pp]neumothorax",
    "nodule_or_mass": r"Nodule|Mass",
    "hyperinflation": r"(^|;)(Pulmonary |Bullous )?Emphysema|Chronic Obstructive|hyperdistention",
    "low_lung_volumes": r"Lung/hypoinflation",
    "granuloma": r"Granulom|Calcinosis/(lung|mediastinum|lymph)",
    "scarring": r"Cicatrix|Fibrosis",
    "aortic_disease": r"Aorta[^;]*tortuous|Atherosclerosis|Calcinosis/aorta",
    "spine_degeneration": r"degenerative|Spondylosis|Osteophyte",
    "scoliosis": r"Scoliosis",
    "device": r"Catheters|Medical Device|Tube, Inserted|Surgical Instruments|Stents",
    "hernia": r"Hernia",
    "fracture": r"Fractures,",
    "abnormal": r"^(?!normal$)",
    "consolidation": r"Consolidation|Airspace Disease",
    "emphysema": r"(^|;)(Pulmonary |Bullous )?Emphysema",
    "pleural_thickening": r"Thickening/pleura",
    "markings": r"Markings",
    "raised_diaphragm": r"Diaphragm[^;]*elevated|Eventration",
    "catheter": r"Catheters|Tube, Inserted",
}

NIH_LABELS = {
    "cardiomegaly": r"Cardiomegaly",
    "pleural_effusion": r"Effusion",
    "atelectasis": r"Atelectasis",
    "lung_opacity": r"Infiltrat|Consolidation|Pneumonia",
    "pulmonary_edema": r"Edema",
    "pneumothorax": r"Pneumothorax",
    "nodule_or_mass": r"Nodule|Mass",
    "scarring": r"Fibrosis",
    "hernia": r"Hernia",
    "abnormal": r"^(?!No Finding$)",
    "consolidation": r"Consolidation",
    "emphysema": r"Emphysema",
    "pleural_thickening": r"Pleural_Thickening",
    "mass": r"Mass",
}

DEMOGRAPHICS = ("age", "female", "anteroposterior")
TARGETS = tuple(dict.fromkeys([*TAGS, *OPENI_MESH, *NIH_LABELS, *DEMOGRAPHICS]))
"""Everything that the tag head predicts, the tags first."""


def match_codes(patterns: dict[str, str], codes: str) -> dict[str, float]:
    return {name: float(bool(re.search(pattern, codes))) for name, pattern in patterns.items()}


def mesh_sides(mesh: str) -> dict[str, Side]:
    """The side of each tag whose codes all give one."""
    sides = {}
    for name in (name for name, tag in TAGS.items() if tag.sided):
        codes = [code.split("/") for code in mesh.split(";") if re.search(OPENI_MESH[name], code)]
        given = [{side for side in Side if side in code} for code in codes]
        if given and all(given):
            found = set().union(*given)
            sides[name] = found.pop() if len(found) == 1 else Side.BILATERAL
    return sides
