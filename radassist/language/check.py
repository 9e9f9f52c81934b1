"""Decides whether a drafter's sentence may stand in a slot.

A sentence must be in the slot's small grammar, so that it can say nothing else, and the labeller
must read the slot back from it, so that the rest of the app understands it as the plan does.
"""

import re

from radassist.language.labeller import Certainty, Mention, label_sentence
from radassist.language.phrases import statements
from radassist.language.slots import Role, Slot, Topic
from radassist.language.wording import plain_sentence

_NORMAL = r"(?:within normal limits|normal|unremarkable)"
_BONY = r"(?:bony|osseous|bone|skeletal)"
_SEEN = r"(?:seen|identified|present|noted|demonstrated|visualized)"
_NO = r"(?:no|no evidence of|negative for)"


def _described(subject: str, predicate: str, verb: str = "is|appears") -> str:
    """A full sentence or a telegraphic one, which drops the article along with the verb."""
    return rf"(?:(?:the )?(?:{subject}) (?:{verb})|{subject}) (?:{predicate})"


_NORMAL_GRAMMAR = {
    Topic.HEART: (
        _described(
            "heart|cardiac silhouette",
            r"normal in size|(?:of )?normal size|within normal limits (?:in|for) size",
        ),
        _described("heart size|cardiac size|cardiac silhouette", _NORMAL),
        _described("heart|cardiac silhouette", "not enlarged", "is"),
        r"normal (?:heart|cardiac) size",
    ),
    Topic.LUNGS: (
        _described("lungs", r"clear(?: bilaterally)?", "are|appear"),
        r"both lungs are clear|clear lungs(?: bilaterally)?",
    ),
    Topic.MEDIASTINUM: (
        _described(r"mediastinum|mediastinal (?:contour|silhouette)", _NORMAL),
        _described("mediastinal contours", _NORMAL, "are|appear"),
        r"normal mediastinal (?:contours?|silhouette)",
    ),
    Topic.BONES: (
        rf"(?:there is no|{_NO}) acute {_BONY} abnormality",
        rf"(?:there are )?no acute {_BONY} (?:abnormalities|findings)",
        rf"no acute {_BONY} abnormality(?: is)? {_SEEN}",
        _described(
            rf"(?:visualized )?{_BONY} structures(?: of the thorax)?",
            rf"{_NORMAL}|without acute abnormality",
            "are|appear",
        ),
    ),
    Topic.SUMMARY: (
        r"no (?:(?:radiographic )?evidence of )?acute cardiopulmonary "
        r"(?:abnormality|abnormalities|findings|disease|process)(?: identified)?",
    ),
}
_DENIED_AS = {
    # Never "opacity", which a nodule or a scar in the same draft would contradict.
    "lung_opacity": (
        r"(?:focal )?(?:airspace |lung |pulmonary |alveolar )?consolidations?"
        r"|focal (?:airspace disease|infiltrates?|areas? of consolidation)"
    ),
    "pleural_effusion": r"(?:pleural )?effusions?",
    "pneumothorax": r"pneumothorax|pneumothoraces",
    "pulmonary_edema": r"pulmonary edema|(?:pulmonary )?vascular congestion or edema",
}
_LIST = r"(?:#|# or #|#, #,? or #)"
_DENIAL_GRAMMAR = (
    rf"there is no (?:evidence of )?{_LIST}|{_NO} {_LIST}|no {_LIST}(?: is)? {_SEEN}"
    rf"|no evidence of {_LIST} is {_SEEN}"
)
_PLURAL = r"\b(?:effusions|consolidations|infiltrates|areas|pneumothoraces)\b"
_VERB = r"\b(?:is|are|appears?)\b"
_CERTAINTIES = {Role.ASSERT: Certainty.ASSERTED, Role.CONFIRM: Certainty.UNCERTAIN}


def fits(text: str, slot: Slot) -> bool:
    """Whether the sentence says what the slot must say, in good English, and nothing more."""
    return _permitted(text.strip().lower(), slot) and _reads_back(text, slot)


def _permitted(text: str, slot: Slot) -> bool:
    if text == plain_sentence(slot).lower():
        return True
    if slot.terse and re.search(_VERB, text):
        return False
    if slot.fixed or (slot.topic is Topic.SUMMARY and not slot.tags) or not text.endswith("."):
        return False
    words = text[:-1]
    if slot.role is Role.ASSERT:
        return words in statements(slot)
    if slot.topic is Topic.NEGATIVES:
        return _denies_by_name(words, slot.tags)
    return any(re.fullmatch(form, words) for form in _NORMAL_GRAMMAR[slot.topic])


def _denies_by_name(words: str, tags: tuple[str, ...]) -> bool:
    if "#" in words or (" is " in words and re.search(_PLURAL, words)):
        return False
    for tag in tags:
        words, count = re.subn(rf"\b(?:{_DENIED_AS[tag]})\b", "#", words)
        if count != 1:
            return False
    return bool(re.fullmatch(_DENIAL_GRAMMAR, words))


def _reads_back(text: str, slot: Slot) -> bool:
    reading = label_sentence(text)
    if slot.topic is Topic.FINDING:
        expected = Mention(slot.tags[0], _CERTAINTIES[slot.role], slot.side, slot.zone)
        return reading.mentions == (expected,)
    if reading.asserted or reading.uncertain:
        return False
    if slot.topic is Topic.LUNGS:  # The labeller does not know which tags were checked.
        return reading.denied.issuperset(slot.tags)
    return reading.denied == set(slot.tags)
