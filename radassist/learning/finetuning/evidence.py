"""What a signed report says of each tag, how far to trust it, and which patients are held out."""

import hashlib
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from radassist.language.tags import TAGS, State
from radassist.records.corrections.cases import TrainingCase
from radassist.records.corrections.changes import Basis

Floats = NDArray[np.floating]

LABELS = {State.PRESENT: 1.0, State.UNSURE: 0.5, State.ABSENT: 0.0}
TRUST = {Basis.CORRECTED: 1.0, Basis.WRITTEN: 0.9, Basis.ACCEPTED: 0.3}
UNMENTIONED_CRITICAL = 0.6
UNMENTIONED = 0.3
"""A reader reports an effusion, but often passes over a scar or a curved spine."""


class Use(Enum):
    TRAINING = auto()
    CALIBRATION = auto()
    HELD_OUT = auto()


def use_of(patient: str) -> Use:
    """Fixed, so that no model of this site has ever learned from a patient who is held out."""
    place = int.from_bytes(hashlib.sha256(patient.encode()).digest()[:8]) % 100
    return Use.HELD_OUT if place < 25 else Use.CALIBRATION if place < 40 else Use.TRAINING


def labels_of(cases: Sequence[TrainingCase]) -> Floats:
    """(cases, tags): 1 for present, 0.5 for hedged, and 0 for denied or not mentioned."""
    return np.array(
        [[LABELS[c.evidence[t].state] if t in c.evidence else 0 for t in TAGS] for c in cases]
    ).reshape(-1, len(TAGS))


def trust_in(case: TrainingCase, tag: str) -> float:
    """From 0 to 1: how far the label outweighs what the model already believes."""
    if tag in case.evidence:
        return TRUST[case.evidence[tag].basis]
    return UNMENTIONED_CRITICAL if TAGS[tag].critical else UNMENTIONED
