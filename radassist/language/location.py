"""Reads the side and the lung zone that a sentence gives to a finding."""

import re
from collections.abc import Iterable

from radassist.language.slots import Zone
from radassist.language.tags import Side

_NOT_A_SIDE = re.compile(
    r"\b(?:left|right) (?:ventric|atri|heart(?! border)|shift|to )|\b[rl]/o\b"
    r"|\b(?:to|towards?) the (?:left|right)(?= ?$|,| of| and| side)"
)
_SIDES = {
    Side.LEFT: re.compile(r"\b(?:left|lt|l|lul|lll|lingula\w*)\b"),
    Side.RIGHT: re.compile(r"\b(?:right|rt|r|rul|rml|rll|middle lobe)\b"),
    Side.BILATERAL: re.compile(r"\b(?:bilat\w*|both|bibas\w+|biapical|bases|apices|b/l)\b"),
}
_ZONES = {
    Zone.UPPER: re.compile(r"\b(?:upper|(?:bi)?apical|apex|apices|[lr]ul)\b"),
    Zone.MIDDLE: re.compile(r"\b(?:mid|midlung|midzone|middle(?! lobe))\b"),
    Zone.LOWER: re.compile(r"\b(?:lower|(?:bi)?bas(?:al|ilar|e|es)|[lr]ll)\b"),
}
_SEPARATOR = re.compile(
    # Not the "and" of "right upper and left lower lobes".
    r"[,;]|\b(?:with|without|but|no|or|versus)\b|(?<!left )(?<!right )(?<!upper )(?<!mid )"
    r"(?<!middle )(?<!lower )(?<!lobe )(?<!basilar )\band\b"
)
_SAME_PLACE = re.compile(
    r"[ ,/]*(?:(?:and|or|versus|vs\.?|most|likely|probably|possibly|may|could|which|represent\w*"
    r"|reflect\w*|consistent|compatible|with(?<=[te] with)|suggest\w*|concerning|suspicious|for|of"
    r"|an?|subsegmental|associated|adjacent)\b[ ,/]*)*"
)

Span = tuple[int, int]


def locate(text: str, span: Span, findings: list[Span]) -> tuple[Side | None, Zone | None]:
    """Give the place of the finding at `span`, among the sentence's findings in their order."""
    start, end = span
    earlier = [other for other in findings if other[1] <= start]
    later = [other for other in findings if other[0] >= end]
    while True:
        opening = _last_separator(text, earlier[-1][1] if earlier else 0, start)
        closing = _last_separator(text, end, later[0][0]) if later else len(text)
        if _side(text[opening:end]) and (phrase_end := _SEPARATOR.search(text, end, closing)):
            closing = phrase_end.start()
        place = _side(text[opening:closing]), _zone(text[opening:closing])
        if any(place):
            return place
        # "Left basal atelectasis or scarring" names one place for both.
        if earlier and _SAME_PLACE.fullmatch(text, earlier[-1][1], start):
            start = earlier.pop()[0]
        elif later and _SAME_PLACE.fullmatch(text, end, later[0][0]) and text[end] != ",":
            end = later.pop(0)[1]
        else:
            return place


def merge_sides(sides: Iterable[Side | None]) -> Side | None:
    named = {side for side in sides if side}
    return Side.BILATERAL if len(named) > 1 else next(iter(named), None)


def merge_zones(zones: Iterable[Zone | None]) -> Zone | None:
    named = {zone for zone in zones if zone}
    return named.pop() if len(named) == 1 else None


def _last_separator(text: str, start: int, end: int) -> int:
    return max((found.start() for found in _SEPARATOR.finditer(text, start, end)), default=start)


def _side(words: str) -> Side | None:
    words = _NOT_A_SIDE.sub("", words)
    return merge_sides(side for side, pattern in _SIDES.items() if pattern.search(words))


def _zone(words: str) -> Zone | None:
    return merge_zones(zone for zone, pattern in _ZONES.items() if pattern.search(words))
