"""Reads the tags that a sentence or a report asserts, doubts and denies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from textwrap import wrap

from radassist.language.certainty import Certainty, certainty_of, without_false_cues
from radassist.language.lexicon import FINDINGS, LOOKALIKES, NORMALS
from radassist.language.location import Span, locate, merge_sides, merge_zones
from radassist.language.sentences import split_sentences
from radassist.language.slots import Assessment, Zone
from radassist.language.tags import TAGS, Side, State

__all__ = ["Certainty", "Mention", "Reading", "label_report", "label_sentence", "normalise"]

_LONGEST = 600
_STATES = {
    Certainty.ASSERTED: State.PRESENT,
    Certainty.UNCERTAIN: State.UNSURE,
    Certainty.DENIED: State.ABSENT,
}
_EITHER = re.compile(r",? (?:or|and/or|versus|vs\.?) (?:\w+ ){0,2}")
_REMAINDER = re.compile(r"\b(?:otherwise|remain(?:ing|der)|rest of|elsewhere|upper lungs)\b")
_QUALIFIED_DENIAL = re.compile(r"\b(?:new|other|additional|further|tension)\b(?: \w+){0,2} $")


@dataclass(frozen=True)
class Mention:
    tag: str
    certainty: Certainty
    side: Side | None = None
    zone: Zone | None = None


@dataclass(frozen=True)
class Reading:
    """One sentence's mentions. A tag is in one of the three sets at most: the strongest."""

    mentions: tuple[Mention, ...] = ()

    @property
    def asserted(self) -> frozenset[str]:
        return self._tags(Certainty.ASSERTED)

    @property
    def uncertain(self) -> frozenset[str]:
        return self._tags(Certainty.UNCERTAIN) - self.asserted

    @property
    def denied(self) -> frozenset[str]:
        return self._tags(Certainty.DENIED) - self.asserted - self.uncertain

    def _tags(self, certainty: Certainty) -> frozenset[str]:
        return frozenset(m.tag for m in self.mentions if m.certainty is certainty)


@lru_cache(maxsize=4096)
def label_sentence(text: str) -> Reading:
    # Unpunctuated text is read in pieces, since the work grows faster than the length.
    pieces = wrap(text, _LONGEST) if len(text) > _LONGEST else [text]
    return Reading(tuple(dict.fromkeys(m for piece in pieces for m in _read(normalise(piece)))))


def _read(text: str) -> list[Mention]:
    cues = without_false_cues(text)
    found = sorted(_find(text))
    spans = [span for span, _ in found]
    mentions = []
    for span, tag in found:
        certainty = certainty_of(cues, *span)
        unchanged = "|" in cues[: span[0]]  # As in "no change in the opacity or effusion".
        if certainty is Certainty.ASSERTED and not unchanged and _is_either(text, span, tag, found):
            certainty = Certainty.UNCERTAIN
        if certainty is Certainty.DENIED and _QUALIFIED_DENIAL.search(text, 0, span[0]):
            continue  # "No new opacity" leaves the old ones standing.
        if certainty:
            side, zone = locate(text, span, spans) if TAGS[tag].sided else (None, None)
            mentions.append(Mention(tag, certainty, side, zone if TAGS[tag].zoned else None))
    named = {mention.tag for mention in mentions}
    mentions += [Mention(tag, Certainty.DENIED) for tag in _normal(cues) if tag not in named]
    return mentions


def label_report(text: str) -> dict[str, Assessment]:
    """Assess each tag that is mentioned. An assertion outweighs a doubt, and a doubt a denial."""
    mentions = [m for sentence in split_sentences(text) for m in label_sentence(sentence).mentions]
    assessments: dict[str, Assessment] = {}
    for certainty, state in _STATES.items():
        for tag in TAGS:
            same = [m for m in mentions if m.tag == tag and m.certainty is certainty]
            if same and tag not in assessments:
                placed = [] if state is State.ABSENT else same
                assessments[tag] = Assessment(
                    tag=tag,
                    state=state,
                    side=merge_sides(m.side for m in placed),
                    zone=merge_zones(m.zone for m in placed),
                )
    return assessments


def normalise(text: str) -> str:
    """Lower case and US spelling, with single spaces for hyphens and no full stop."""
    text = text.lower().replace("oedema", "edema").replace("haemo", "hemo").replace("’", "'")
    text = re.sub(r"[-‐‑–—\s]+", " ", text.replace("tumour", "tumor"))
    return re.sub(r" ?\((.*?)\)", r", \1,", text).strip(" .!,")


@cache
def _words(pattern: str) -> re.Pattern[str]:
    """Compiled on first use, to keep start-up quick."""
    return re.compile(rf"\b(?:{pattern})\b")


def _find(text: str) -> Iterator[tuple[Span, str]]:
    for tag, pattern in FINDINGS.items():
        for match in _words(pattern).finditer(text):
            lookalikes = _words(LOOKALIKES[tag]).finditer(text) if tag in LOOKALIKES else ()
            if not any(x.start() < match.end() and match.start() < x.end() for x in lookalikes):
                yield match.span(), tag


def _is_either(text: str, span: Span, tag: str, found: list[tuple[Span, str]]) -> bool:
    """Neither half of "atelectasis or scarring" is asserted, but "nodule or mass" is one tag."""
    return any(
        _EITHER.fullmatch(text, min(span, other)[1], max(span, other)[0])
        for other, other_tag in found
        if other_tag != tag
    )


def _normal(text: str) -> Iterator[str]:
    for pattern, tags in NORMALS.items():
        match = _words(pattern).search(text)
        if not match or "?" in text or re.search(r"\bnot\b", match[0]):
            continue
        if len(tags) == 1 or not _REMAINDER.search(text):
            yield from tags
