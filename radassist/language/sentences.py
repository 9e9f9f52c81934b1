"""Splits report text into sentences."""

import re

_BREAK = re.compile(r"""[.?!]+["')\]]*(?=\s|$)|(?<=[a-z]{3})\.(?=[A-Z])|[\n\r\u2028\u2029]""")
_ABBREVIATION = re.compile(
    r"\b(?:drs?|mrs?|prof|st|vs|approx|e\.g|i\.e|cf|fig|incl|esp|[ap]\.m|lt|rt|bilat|poss|prob)$",
    re.IGNORECASE,
)
_ANSWER = re.compile(r" +(?:yes|no|none) *(?:[.,;\r\n]|$)", re.IGNORECASE)
_LIST_MARKER = re.compile(r"\s*(?:\(?\d{1,2}[.)](?!\d)|[-*•](?=\s))?\s*")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space or the list marker before it."""
    spans = []
    start = 0
    for stop in _BREAK.finditer(text):
        if _ends_sentence(text, start, stop):
            spans.append(_trim(text, start, stop.end()))
            start = stop.end()
    spans.append(_trim(text, start, len(text)))
    return [(start, end) for start, end in spans if any(map(str.isalnum, text[start:end]))]


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop[0] == "?":
        # Shorthand puts the mark first: "Left basal opacity, ? pneumonia".
        leads = not text[max(start, stop.start() - 1) : stop.start()].strip()
        return not leads and not _ANSWER.match(text, stop.end())
    return stop[0] != "." or not _ABBREVIATION.search(
        text, max(start, stop.start() - 6), stop.start()
    )


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    marker = _LIST_MARKER.match(text, start, end)
    start = marker.end() if marker else start
    return start, start + len(text[start:end].rstrip())
