"""Sentences of one report that cannot both be right. What radiologists often write passes."""

import re
from collections.abc import Iterator, Sequence

from radassist.language.labeller import Certainty, Mention, label_sentence, normalise
from radassist.language.lexicon import FINDINGS, LUNG_TAGS
from radassist.language.slots import Assessment, Role
from radassist.language.tags import TAGS, Side, State
from radassist.reporting.critical import critical_results
from radassist.reporting.passages import Passage
from radassist.reporting.report import INTERPRETATION

Pair = tuple[Passage, Passage]

_BESIDE_CLEAR_LUNGS = ("hyperinflation", "low_lung_volumes", "granuloma", "scarring")
"""Radiologists call lungs with these clear."""
_BROAD_TAGS = ("lung_opacity", "nodule_or_mass", "device", "pulmonary_edema")
"""Each covers several things, so "opacity" and "no consolidation" can both be true."""
_SOME_KINDS = re.compile(r"\b(?:acute|displaced|suspicious|large|overt|frank) (?!cardio)\w", re.I)
_SHADOWS = ("lung_opacity", "nodule_or_mass")
_HARMLESS = re.compile(r"\b(?:chronic|scar|atelecta|calcifi|granulom|artifact|fat\b)", re.I)
_INFECTED = re.compile(r"\b(?:pneumonia|infect|infiltrat|consolidat|acute|new\b|mass)", re.I)
_EXCEPTED = re.compile(r"\b(?:otherwise|except|apart|aside|other than|besides)\b", re.I)
_SIDE_WORDS = {Side.LEFT: r"left|lt|lul|lll|lingula\w*", Side.RIGHT: r"right|rt|rul|rml|rll"}
_BOTH_SIDES = r"bilat\w*|both|bibas\w+|biapical"


def contradictions(passages: Sequence[Passage]) -> Iterator[Pair]:
    """A sentence that states a finding, and one that denies it in the same place."""
    stated = [(p, a) for p in passages for a in p.assessments if a.state is State.PRESENT]
    pairs = (
        (passage, other)
        for passage, finding in stated
        for other in passages
        for mention in label_sentence(other.text).mentions
        if other != passage and _denies(other.text, mention, passage.text, finding)
    )
    # One entry for each sentence to put right.
    yield from {other: (passage, other) for passage, other in reversed(list(pairs))}.values()


def side_conflicts(passages: Sequence[Passage]) -> Iterator[Pair]:
    """A sentence of the findings, and one of the impression with a side that the findings lack."""
    findings, impression = sections(passages)
    for summary in impression:
        for tag, sides in _sides_by_tag(summary).items():
            sources = {p: found for p in findings if (found := _sides_by_tag(p).get(tag))}
            if sources and sides - set[Side]().union(*sources.values()):
                yield next(iter(sources)), summary
                break
        else:
            # The labeller knows nothing of a clavicle or a line's tip, but the words still differ.
            sided = {p: found for p in findings if (found := _sides_named(p.text))}
            named = _sides_named(summary.text)
            if sided and len(named) == 1 and not named & set[Side]().union(*sided.values()):
                yield max(sided, key=lambda p: len(_stems(p.text) & _stems(summary.text))), summary


def missing_from_impression(passages: Sequence[Passage], listed: Sequence[str]) -> list[Passage]:
    """Critical findings under an impression that is normal, or that the reader has not updated."""
    findings, impression = sections(passages)
    if not impression or any(not p.untouched and p.role is not Role.DENY for p in impression):
        return []
    mentioned = {said.tag for passage in impression for said in passage.assessments}
    summarised = {*critical_results(impression, listed), *mentioned}
    return [
        passage
        for passage in findings
        if {*critical_results([passage], listed)} - summarised
        or any(
            TAGS[tag].critical and not _is_explained(tag, passage.text)
            for tag in {*passage.tags(Role.ASSERT)} - mentioned
        )
    ]


def _denies(denial: str, mention: Mention, statement: str, finding: Assessment) -> bool:
    tag = finding.tag
    if mention.tag != tag or mention.certainty is not Certainty.DENIED or _EXCEPTED.search(denial):
        return False
    if mention.side and finding.side is not Side.BILATERAL and mention.side is not finding.side:
        return mention.side is Side.BILATERAL
    if mention.zone and mention.zone is not finding.zone:
        return False
    named = _names(tag, denial)
    if tag == "device" and "remov" in denial.lower():
        return False
    if not named and "acute" in denial.lower() and _is_explained(tag, statement):
        return False
    if not named:
        return not (tag in _BESIDE_CLEAR_LUNGS and label_sentence(denial).denied >= {*LUNG_TAGS})
    if _is_qualified(tag, denial) and not _is_qualified(tag, statement):
        return False
    return tag not in _BROAD_TAGS or bool(named & _names(tag, statement))


def _is_explained(tag: str, statement: str) -> bool:
    """As in "streaky opacity, likely scarring", which leaves the chest without acute disease."""
    return tag in _SHADOWS and bool(_HARMLESS.search(statement)) and not _INFECTED.search(statement)


def _names(tag: str, sentence: str) -> set[str]:
    return _stems(" ".join(m[0] for m in re.finditer(FINDINGS[tag], normalise(sentence))))


def _is_qualified(tag: str, sentence: str) -> bool:
    """As in "no acute fracture", which leaves an old one standing."""
    text = normalise(sentence)
    return any(
        _SOME_KINDS.search(" ".join([*text[: name.start()].split(",")[-1].split()[-2:], name[0]]))
        for name in re.finditer(FINDINGS[tag], text)
    )


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w+", text.lower())}


def sections(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    for heading in INTERPRETATION:
        yield [passage for passage in passages if passage.heading is heading]


def _sides_by_tag(passage: Passage) -> dict[str, set[Side]]:
    sides: dict[str, set[Side]] = {}
    for said in passage.assessments:
        if said.side and said.state is not State.ABSENT:
            both = said.side is Side.BILATERAL
            sides.setdefault(said.tag, set()).update(_SIDE_WORDS if both else [said.side])
    return sides


def _sides_named(text: str) -> set[Side]:
    return {
        side
        for side, words in _SIDE_WORDS.items()
        if re.search(rf"\b(?:{words}|{_BOTH_SIDES})\b", text, re.IGNORECASE)
    }
