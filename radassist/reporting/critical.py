"""Finds, in the reader's final words, the results that someone must be told of."""

import re
from collections.abc import Iterator, Sequence

from radassist.language.certainty import Certainty, certainty_of, without_false_cues
from radassist.language.labeller import label_sentence, normalise
from radassist.language.tags import TAGS
from radassist.reporting.passages import Passage

_AIR = r"(?:air|gas)"
_DEVICE = r"(?:tubes?|lines?|catheters?|leads?|drains?|tip|ett?|ngt?|picc|cvc|device|stent|port)"
_MOVE = r"(?:retract|withdraw|advanc|reposition|re ?sit|pull\w* back)"
_NEAR = r"(?: [\w.,]+){0,10}?"

_WORDINGS = {
    "free air": (
        rf"free (?:\w+ ){{0,2}}{_AIR}|pneumoperitoneum"
        rf"|(?:(?:sub|infra) ?(?:diaphragmatic|phrenic)|intra ?peritoneal|extraluminal) {_AIR}"
        rf"|{_AIR}(?: \w+){{0,2}} (?:under|underneath|beneath|below) (?:\w+ ){{0,2}}\w*diaphragms?"
    ),
    "widened mediastinum": (
        r"(?:widen\w+|wide|broadened) (?:(?:of|the|upper|superior) ){0,3}mediastin\w+"
        r"|mediastin\w+(?: (?!and\b|with\b)\w+){0,4} (?:widen\w+|wide|broadened)"
    ),
    "malpositioned device": (
        r"m(?:al|is) ?(?:position|plac)\w*|dislodged"
        r"|(?:main ?stem|bronchial|\w*esophageal) intubat\w+"
        rf"|(?:coiled|kinked|displaced|migrated) (?:\w+ ){{0,2}}{_DEVICE}"
        rf"|{_DEVICE}{_NEAR} (?:coil\w+|kinked|migrated|too (?:low|high|deep|far|distal|proximal))"
        rf"|{_DEVICE} (?:is|has been|appears) (?:displaced|(?:in|im)\w+ly (?:placed|positioned))"
        rf"|{_DEVICE}{_NEAR} (?:in|into|within|down|enters?|at)"
        rf" (?:\w+ ){{0,5}}(?:bronchus|main ?stem)"
        rf"|(?:ngt?|\w*gastric|enteric|feeding){_NEAR} (?:tip|ends|terminates){_NEAR}"
        r" (?:in|within|over) the (?:\w+ )?(?:o?esophagus|lung)"
        rf"|(?:should|must|needs? to) be {_MOVE}\w*|(?:recommend|suggest|advis|need|requir)\w*"
        rf" (?:\w+ ){{0,2}}?{_MOVE}(?:e|al|ing|ion|ement)?"
        rf"|{_MOVE}\w* (?:is )?(?:recommended|advised)"
    ),
}
"""The many ways to say the entries of the list that the app starts with."""


def critical_results(passages: Sequence[Passage], listed: Sequence[str]) -> tuple[str, ...]:
    """The listed results that are stated or suspected.

    An entry may give other wordings after its name, with commas between them.
    """
    entries = ([name.strip() for name in entry.split(",") if name.strip()] for entry in listed)
    found = (
        names[0]
        for names in entries
        if any(_raises(passage.text, normalise(name)) for passage in passages for name in names)
    )
    return tuple(dict.fromkeys(found))


def _raises(sentence: str, name: str) -> bool:
    return any(c not in (None, Certainty.DENIED) for c in _certainties(sentence, name))


def _certainties(sentence: str, name: str) -> Iterator[Certainty | None]:
    tags = [t.name for t in TAGS.values() if name in (t.label.lower(), t.name.replace("_", " "))]
    if tags:
        yield from (m.certainty for m in label_sentence(sentence).mentions if m.tag in tags)
    elif name:
        text = normalise(sentence)
        pattern = _WORDINGS.get(name, rf"{re.escape(name)}(?:e?s)?")
        for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
            yield certainty_of(without_false_cues(text), *match.span())
