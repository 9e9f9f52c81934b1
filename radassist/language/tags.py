"""The findings that the product speaks about."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    PRESENT = "present"
    ABSENT = "absent"
    UNSURE = "unsure"
    UNCHECKED = "unchecked"


class Side(StrEnum):
    """The patient's side, never the image's."""

    LEFT = "left"
    RIGHT = "right"
    BILATERAL = "bilateral"


class Organ(StrEnum):
    LUNGS = "lungs"
    PLEURA = "pleura"
    MEDIASTINUM = "heart and mediastinum"
    BONES = "bones"
    DEVICES = "devices"


@dataclass(frozen=True)
class Tag:
    name: str
    label: str
    """As shown to the reader. A draft's wording may be no narrower than this."""
    organ: Organ
    critical: bool = False
    sided: bool = False

    @property
    def zoned(self) -> bool:
        """Only what lies within a lung has a lung zone."""
        return self.sided and self.organ is Organ.LUNGS


TAGS: dict[str, Tag] = {
    tag.name: tag
    for tag in (
        Tag("cardiomegaly", "Enlarged cardiac silhouette", Organ.MEDIASTINUM),
        Tag("pleural_effusion", "Pleural effusion", Organ.PLEURA, critical=True, sided=True),
        Tag("atelectasis", "Atelectasis", Organ.LUNGS, sided=True),
        Tag("lung_opacity", "Lung opacity", Organ.LUNGS, critical=True, sided=True),
        Tag("pulmonary_edema", "Vascular congestion or edema", Organ.LUNGS, critical=True),
        Tag("pneumothorax", "Pneumothorax", Organ.PLEURA, critical=True, sided=True),
        Tag("nodule_or_mass", "Nodule or mass", Organ.LUNGS, critical=True, sided=True),
        Tag("hyperinflation", "Hyperinflation", Organ.LUNGS),
        Tag("low_lung_volumes", "Low lung volumes", Organ.LUNGS),
        Tag("granuloma", "Calcified granuloma or lymph node", Organ.LUNGS, sided=True),
        Tag("scarring", "Scarring or fibrosis", Organ.LUNGS, sided=True),
        Tag("aortic_disease", "Tortuous or calcified aorta", Organ.MEDIASTINUM),
        Tag("spine_degeneration", "Degenerative change of the spine", Organ.BONES),
        Tag("scoliosis", "Spinal curvature", Organ.BONES),
        Tag("device", "Line, tube, implant or clip", Organ.DEVICES),
        Tag("hernia", "Hiatal or diaphragmatic hernia", Organ.MEDIASTINUM),
        Tag("fracture", "Fracture", Organ.BONES, sided=True),
    )
}
