"""The project's own sentence for each slot."""

import re

from radassist.language.phrases import phrases, statements
from radassist.language.slots import Role, Section, Slot, Topic

FIELD = re.compile(r"\[[^\[\]\n]*\]")
"""A place for the reader to fill."""

_TERSE = {
    Topic.HEART: "normal heart size",
    Topic.LUNGS: "clear lungs",
    Topic.MEDIASTINUM: "normal mediastinal contours",
    Topic.BONES: "osseous structures unremarkable",
}
_NORMALS = {
    Topic.HEART: "the heart size is normal",
    Topic.LUNGS: "the lungs are clear",
    Topic.MEDIASTINUM: "the mediastinal contours are within normal limits",
    Topic.BONES: "the visualized osseous structures are unremarkable",
    Topic.SUMMARY: "no acute cardiopulmonary abnormality",
}
_NEGATIVES = {
    "lung_opacity": "focal consolidation",
    "pleural_effusion": "pleural effusion",
    "pneumothorax": "pneumothorax",
    "pulmonary_edema": "pulmonary edema",
}
_ANTEROPOSTERIOR = {
    (Section.FINDINGS, Role.DENY): "the heart size is normal for an AP projection",
    (Section.FINDINGS, Role.ASSERT): (
        "the cardiac silhouette is enlarged, although the AP projection magnifies it"
    ),
    (Section.IMPRESSION, Role.ASSERT): "enlarged cardiac silhouette on an AP projection",
}


def plain_sentence(slot: Slot) -> str:
    if slot.wording:
        return slot.wording
    return as_sentence(_words(slot), "?" if slot.role is Role.CONFIRM else ".")


def as_sentence(words: str, stop: str = ".") -> str:
    return words[:1].upper() + words[1:] + stop


def _words(slot: Slot) -> str:
    if slot.field:
        return f"{statements(slot)[0]}: [type and position]"
    if slot.anteroposterior and slot.severity:
        return f"{statements(slot)[0]} on an AP projection"
    if slot.anteroposterior:
        return _ANTEROPOSTERIOR[slot.section, slot.role]
    if slot.role is Role.ASSERT:
        return statements(slot)[0]
    if slot.role is Role.CONFIRM:
        phrase = next(phrases(slot))
        if slot.section is Section.IMPRESSION:
            return f"possible {phrase.bare}"
        return f"{phrase.verb} there {phrase.article}{phrase.bare}"
    if slot.topic is Topic.NEGATIVES:
        names = [_NEGATIVES[tag] for tag in slot.tags]
        if len(names) > 2:
            names = [", ".join(names[:-1]) + ",", names[-1]]
        return ("no " if slot.terse else "there is no ") + " or ".join(names)
    if slot.topic is Topic.SUMMARY and not slot.tags:
        return "no acute abnormality among the findings checked"
    return (_TERSE if slot.terse else _NORMALS)[slot.topic]
