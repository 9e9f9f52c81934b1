"""Whether an image is one that the model may draft from, by its header and its pixels."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from radassist.drafting.draft import View
from radassist.drafting.manifest import GateRule
from radassist.drafting.preprocessing import squash
from radassist.imaging.study import ImageHeader, Study

ADULT_AGE = 16
# OT, SC and an empty value are what digitised films and screenshots carry.
RADIOGRAPH_MODALITIES = {"CR", "DX", "DR", "RG", "OT", "SC", ""}
CHEST_WORDS = ("CHEST", "THORA", "TORAX", "LUNG", "RIB", "HEART", "PORT")
PORTABLE_WORDS = ("PORTABLE", "PORT ", "MOBILE", "BEDSIDE", "SUPINE")
MIRRORED_FROM = 0.7
THUMBNAIL = 16
LATERAL_VIEWS = {"LL", "RL", "LAT", "LATERAL"}
LATERAL_HEADER = 5.0
"""What such a View Position is worth, in logits. The pixels must still agree."""


class Look(StrEnum):
    """What the gate head sees, in the order of its outputs."""

    FRONTAL = "frontal"
    MIRRORED = "mirrored"
    LATERAL = "lateral"
    SIDEWAYS = "sideways"
    UPSIDE_DOWN = "upside down"
    NEGATIVE = "negative"
    OTHER = "other"


MIRROR_NOTICE = "The image may be mirrored, so no side is named. Check the side marker."
NOT_A_CHEST = "The image does not look like a frontal radiograph of an adult's chest."
REASONS = {
    Look.LATERAL: "The image is a lateral view, and a draft needs a frontal one.",
    Look.SIDEWAYS: "The image seems to lie on its side.",
    Look.UPSIDE_DOWN: "The image seems to be upside down.",
    Look.NEGATIVE: "The image seems to be a negative, with dark bones.",
    Look.OTHER: NOT_A_CHEST,
}


@dataclass(frozen=True)
class Verdict:
    view: View
    reason: str | None = None
    """Why no draft may come from this image."""
    mirrored: bool = False


def thumbnail(square: NDArray[np.uint8]) -> NDArray[np.float32]:
    small = squash(square, THUMBNAIL).astype(np.float32).ravel()
    return np.asarray((small - small.mean()) / (small.std() + 1), dtype=np.float32)


def plainly_lateral(header: ImageHeader, square: NDArray[np.uint8], rule: GateRule) -> bool:
    """So unlike any frontal that, beside one, it is not worth a pass of the encoder."""
    weights = np.frombuffer(rule.lateral_weights, "<f4")
    said = LATERAL_HEADER if header.view_position.upper() in LATERAL_VIEWS else 0
    return bool(weights.size and weights[0] + weights[1:] @ thumbnail(square) + said > 0)


def object_to_study(study: Study) -> str | None:
    if study.species:
        return f"The patient is an animal ({study.species})."
    if study.age_years is not None and study.age_years < ADULT_AGE:
        return f"The patient is under {ADULT_AGE}, and the model learned from adults."
    return None


def judge_image(
    header: ImageHeader,
    square: NDArray[np.uint8],
    logits: NDArray[np.float32],
    distance: float,
    rule: GateRule,
) -> Verdict:
    """The header can rule an image out, but only the pixels can let it in."""
    if header.modality.upper() not in RADIOGRAPH_MODALITIES:
        return Verdict(View.OTHER, f"The modality is {header.modality}, not radiography.")
    if header.for_processing:
        return Verdict(View.OTHER, "The image is raw detector data, not meant for reading.")
    if square.std() < 2:
        return Verdict(View.OTHER, "The image is blank.")

    odds = dict(zip(Look, np.exp(logits - logits.max()), strict=True))
    mirrored = odds.pop(Look.MIRRORED)
    odds[Look.FRONTAL] += mirrored
    look = max(odds, key=lambda name: odds[name])
    # Body Part Examined is often wrong, so it only lowers the benefit of the doubt.
    part = header.body_part.upper()
    doubted = part and not any(word in part for word in CHEST_WORDS)
    unfamiliar = distance > (rule.usual_distance if doubted else rule.max_distance)
    if unfamiliar and doubted:
        return Verdict(View.OTHER, f"{NOT_A_CHEST} Its header says {header.body_part}.")
    if unfamiliar:
        return Verdict(View.OTHER, NOT_A_CHEST)
    if look is not Look.FRONTAL:
        return Verdict(View.LATERAL if look is Look.LATERAL else View.OTHER, REASONS[look])
    return Verdict(View.FRONTAL, mirrored=bool(mirrored / odds[Look.FRONTAL] > MIRRORED_FROM))


def header_says_mirrored(header: ImageHeader) -> bool:
    """A chest is read with the patient's left on the image's right (PS3.3 C.7.6.1.1.1)."""
    return header.orientation is not None and header.orientation[0].startswith("R")


def header_says_anteroposterior(study: Study, header: ImageHeader) -> bool | None:
    """None where the header does not say."""
    words = f"{header.view_position} {header.description} {header.body_part}".upper()
    portable = any(word in f"{words} {study.description.upper()}" for word in PORTABLE_WORDS)
    if "PA" in words.split():
        return False
    return True if portable or "AP" in words.split() else None
