"""Removing identifiers from a sentence. Only listed words and clinical numbers are let through.

A list of what may leave stops a name whatever its case or script. What it cannot stop is a name
that is also a listed word, as Long and Small are, so those are judged by their surroundings.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files

from radassist.imaging.study import Study
from radassist.language.labeller import label_sentence

REMOVED = "XXXX"
"""As in Open-i, so that whatever reads those reports reads these."""

# fmt: off
NAME_LIKE = frozenset({
    "a", "an", "do", "i", "l", "r", "s", "x", "so", "no", "to", "ng", "may", "will", "wills",
    "long", "short", "small", "smalls", "little", "low", "lower", "large", "high", "good", "best",
    "fine", "sharp", "frank", "early", "new", "free", "field", "fields", "well", "wells", "wall",
    "walls", "head", "heart", "lung", "chin", "bone", "bones", "blood", "glass", "rod", "ray",
    "day", "weeks", "major", "minor", "main", "blunt", "strand", "bridge", "bridges", "cross",
    "mass", "see", "lie", "cage", "cord", "root", "button", "place", "hilar", "hila", "carina",
    "vena", "nodal", "lines", "staples", "down", "downs", "downing", "round", "rounds", "great",
})
# fmt: on

WORD = re.compile(r"[^\W_]+")
TOKEN = re.compile(r"""[^\s,;:()\[\]?!"]+""")
PUNCTUATION = re.compile(r"""[\s,;:()\[\]?!".\-–—/'’%+<>≤≥±~=&×]*""")

_NUMBER = r"\d{1,3}(?:\.\d{1,2})?"
_LEVEL = r"(?:[ctl] ?(?:1[0-2]|[1-9])|s1)"
_ORDINAL = r"(?:1st|2nd|3rd|(?:[4-9]|1[0-2])th)"
CLINICAL_NUMBER = re.compile(
    r"(?<![\w./+#-])(?:"
    rf"{_NUMBER}(?: ?(?:mm|cm)? ?(?:x|×|by|to|-) ?{_NUMBER}){{0,2}}[ -]?"
    r"(?:mm|cm|%|(?:milli|centi)met(?:er|re)s?|degrees?)"
    rf"|{_LEVEL}(?:[-/](?:{_LEVEL}|1[0-2]|[1-9]))?"
    rf"|{_ORDINAL}(?=(?:(?:,? (?:and|to|through)|,) {_ORDINAL})*(?: [a-z]+){{0,3}} (?:rib|inter))"
    r"|(?:(?<=rib )|(?<=ribs ))(?:1[0-2]|[1-9])(?:-(?:1[0-2]|[1-9]))?(?![-/.]?\d)"
    r"|[1-9](?=[ -](?:views?|images?|leads?|nodules?|ribs)\b)"
    r"|(?<=in )\d{1,2}(?:(?:-| to )\d{1,2})?(?= (?:weeks|months)\b)"
    r")(?![\w/-]|\.\d)",
    re.IGNORECASE | re.ASCII,
)

ABOUT_PEOPLE = re.compile(
    r"\b(?:discuss\w*|communicat\w*|call(?:ed|ing)?|(?:tele)?phoned?|paged?|notif\w+|inform(?:ed)?"
    r"|told|spoke|convey\w*|relay\w*|signed|dictat\w+|transcri\w+|contact\w*|attn|cc|named?"
    r"|(?:read|reported|reviewed|approved|verified|requested|ordered|referred|seen) by"
    r"|address|lives|resides|born|dob|mrn|aged)\b.*",
    re.IGNORECASE | re.DOTALL,
)
"""From such a word on, a sentence is about who, when and where."""
TITLED = re.compile(
    r"\b(?:drs?|doctor|prof(?:essor)?|mrs?|ms|mx|miss|sir|nurse|sister|rn|md|np|pt|resident"
    r"|son|daughter|wife|husband|mother|father)\b[.:]? *[^\s,;]+",
    re.IGNORECASE,
)
_COUNT = "zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_NTH = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
SPELLED_OUT = re.compile(
    rf"\b(?:(?:{_COUNT})(?:[ ,-]+(?:{_COUNT})){{2,}}"
    rf"|(?:{_NTH}) (?:of )?may\b(?! be)|may (?:the )?(?:{_NTH})|(?:in|of|on|since|from|last) may"
    rf"|(?:\w+ty|hundred)(?: and)?[ -](?:{_COUNT}|{_NTH})(?<=\w)(?=[ -]years?))\b",
    re.IGNORECASE,
)
"""Dictated numbers, and the one month that is a listed word."""
EPONYM = re.compile(
    r"\b(?:kerley(?: [ab])?(?= lines?)|swan[- ]ganz|port-a-cath|(?:morgagni|bochdalek)(?= hernia)"
    r"|(?:hickman|dobb?hoff)(?= (?:catheter|line|tube))|schmorl'?s?(?= node)|pancoast(?= tumo)"
    r"|harrington(?= rod)|ghon(?= (?:focus|complex))|covid-19)\b",
    re.IGNORECASE,
)
_NAME_GAP = re.compile(r"[.,]? ?")
_RUN = re.compile(rf"{REMOVED}(?:[\s,:./-]*{REMOVED})+")


def identifiers_of(study: Study, people: Iterable[str]) -> frozenset[str]:
    """The words of this study's own names and numbers. They go even if they are listed."""
    patient = study.patient
    texts = (
        *(patient.name, patient.id, study.accession, study.referring_physician, *people),
        *(study.study_id, study.placer_order, study.filler_order, study.procedure_id),
    )
    words = (word for text in texts for word in WORD.findall(_plain(text).casefold()))
    return frozenset(word for word in words if len(word) > 1)


def scrub(sentence: str, identifiers: frozenset[str] = frozenset()) -> str:
    text = _plain(sentence)
    for pattern in (ABOUT_PEOPLE, TITLED, SPELLED_OUT):
        text = pattern.sub(REMOVED, text)
    clinical = {
        position
        for pattern in (CLINICAL_NUMBER, EPONYM)
        for match in pattern.finditer(text)
        for position in range(*match.span())
    }
    tokens = list(_tokens(text))
    unsafe = [not _may_leave(text, span, clinical, identifiers) for span in tokens]
    _spread_to_names(text, tokens, unsafe)
    for (start, end), remove in reversed(list(zip(tokens, unsafe, strict=True))):
        if remove:
            text = text[:start] + REMOVED + text[end:]
    text = _RUN.sub(REMOVED, text)
    return REMOVED if REMOVED in text and _says_more(text, _plain(sentence)) else text


def _says_more(scrubbed: str, sentence: str) -> bool:
    """As when the patient is called No or Free, and a denial has become a finding."""
    after, before = label_sentence(scrubbed), label_sentence(sentence)
    return bool(after.asserted - before.asserted or after.uncertain & before.denied)


def _plain(text: str) -> str:
    """Without the invisible characters and the ligatures that could split or hide a word."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    return "".join(filter(str.isprintable, spaced))


def _tokens(text: str) -> Iterator[tuple[int, int]]:
    """Joined words stand or fall together, as in an e-mail address or a double name."""
    for match in TOKEN.finditer(text):
        if word := match[0].rstrip("."):
            yield match.start(), match.start() + len(word)


def _may_leave(
    text: str, span: tuple[int, int], clinical: set[int], identifiers: frozenset[str]
) -> bool:
    words = list(WORD.finditer(text, *span))
    if not PUNCTUATION.fullmatch(WORD.sub("", text[slice(*span)])):
        return False
    if any(word[0].casefold() in identifiers for word in words):
        return False
    return all(
        clinical.issuperset(range(*word.span())) or is_listed(word[0].casefold()) for word in words
    )


def _spread_to_names(text: str, tokens: list[tuple[int, int]], unsafe: list[bool]) -> None:
    """A listed word may be a name when it has a capital, or stands beside what was removed."""
    words = [text[start:end] for start, end in tokens]
    keys = [re.sub(r"['’]s$", "", word.casefold()) for word in words]
    suspect = [all(part in NAME_LIKE for part in key.split("-")) for key in keys]
    if all(suspect) and "no" not in keys:
        # A line of its own, as under "Signed:".
        unsafe[:] = suspect
    for index, word in enumerate(words):
        opens = index == 0 or ":" in text[tokens[index - 1][1] : tokens[index][0]]
        if suspect[index] and word.istitle() and len(word) > 1 and not opens:
            unsafe[index] |= not text.istitle()
    pairs = [(index, index + 1) for index in range(len(words) - 1)]
    for gone, other in (*pairs, *((right, left) for left, right in reversed(pairs))):
        gap = text[tokens[min(gone, other)][1] : tokens[max(gone, other)][0]]
        if unsafe[gone] and _NAME_GAP.fullmatch(gap) and not _is_grammar(words[other], other):
            unsafe[other] |= suspect[other] or (other > 0 and words[other].istitle())


def _is_grammar(word: str, index: int) -> bool:
    """Removing "no" beside an unknown word would turn a denial into a finding."""
    return word.casefold() == "no" or word in ("a", "an", "to") or (word, index) == ("A", 0)


@lru_cache(maxsize=65536)
def is_listed(word: str) -> bool:
    return word.isascii() and not _vocabulary().isdisjoint(_stems(word))


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending in ("s", "es", "ed", "ing", "ings", "ly"):
        stem = word.removesuffix(ending)
        # Shorter stems would let in names, such as Ines and Ely.
        if stem != word and len(stem) >= 3:
            yield stem
            if stem.endswith("i"):
                yield stem[:-1] + "y"
            if ending in ("ed", "ing"):
                yield stem[:-1] if stem[-1] == stem[-2] else stem + "e"


@cache
def _vocabulary() -> frozenset[str]:
    lines = files(__package__).joinpath("vocabulary.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
