"""Whether the words around a finding assert it, doubt it or deny it."""

import re
from enum import StrEnum


class Certainty(StrEnum):
    ASSERTED = "asserted"
    UNCERTAIN = "uncertain"
    DENIED = "denied"


_CHANGE = r"(?:changed?|changes|increased?|decreased?|improve\w+|worse\w*|progress\w+|growth)"
_DEGREE = r"(?:(?:\w+ly|significant|interval|appreciable|substantial|definite|further) )*"
_GONE = r"(?:resolved|resolution|cleared|clearing|removed|removal)"

_FALSE_CUE = re.compile(
    rf"\b(?:(?:no|not|without) {_DEGREE}{_CHANGE}(?= in\b| of\b| since| from| to\b|,| ?$)"
    rf"|(?:part|partial|incomplete|near|almost|most|large|some|slight|not|yet)(?:ly)? "
    rf"(?:(?:been|complete|completely|fully|interval) )*{_GONE}"
    rf"|(?:ensure|document|confirm|assess|for|until|be) (?:complete )?{_GONE}"
    r"|(?:no|absent|absence of|without) (?:\w+ ){0,2}(?:markings|tension(?= in| from| to| ?$|,))"
    r"|(?:no|without) (?:the )?(?:priors?|comparisons?)|not previously \w+"
    r"|not only|no doubt|(?:if|when) possible|(?:in|since|from|of) may|may \d+"
    r"|not (?:well )?(?:seen|present|visible|evident|identified) "
    r"(?:previously|before|on (?:the )?(?:prior|previous|lateral)))\b"
)
_CLAUSE_BREAK = re.compile(
    r"[;|]|\b(?:but|however|although|though|whereas|while|except|apart from|aside from|other than"
    r"|besides|despite|following|after|post(?! ?op)|since|positive for|now (?:has|shows)"
    r"|otherwise(?= no\b)|which|(?<=\w )(?<!if )(?<!whether )(?<!that )"
    r"there (?=is|are|has|remains))\b"
    r"|(?:,|\band) (?=(?:the|there|now)\b)|,(?= [\w ]+:)"
    r"|(?<!consistent )(?<!compatible )(?<!keeping )(?<!associated )(?<!patient )"
    r"(?<!clinically )(?<!correlate )(?<!correlation )\bwith\b"
)
_BEFORE = re.compile(
    r"\b(?:(?P<hedge>(?:cannot|can not|can't|not|difficult to|unable to) (?:\w+ly )?"
    r"(?:exclude|rule out)|possibl[ey]|possibility|may|maybe|might|could|perhaps|question\w*"
    r"|query|equivocal|suspect\w*|suspicion|(?:suspicious|concerning|worrisome|concern) (?:for|of)"
    r"|differential|considerations?|correlat\w+ (?:\w+ ){0,3}for|borderline|whether|poss"
    r"|suggestive of|suggestion of|suggests|suggesting|favou?r\w*|less likely|either)"
    r"|(?P<aside>history|hx|h/o|indication|(?:eval|assess|screen|monitor|look)\w* for"
    r"|for (?:evaluation|assessment|detection) of(?! the| this)|clinical (?:details|information)"
    r"|rule out|r/o|to (?:\w+ )?(?:exclude|detect)|if(?! the\b)|risk (?:of|for)"
    r"|(?:in)?sensitiv\w+ (?:for|to|in))"
    r"|(?P<denial>no|not|without|w/o|neither|nor|nil|negative for|neg for|(?:free|clear) of"
    r"|absence of|lack of|absent(?! ?[,:])|(?:resolution|clearing|removal) of|rather than"
    r"|(?:resolved|removed)(?= (?!and\b|with\b)\w)))\b|(?P<query>\?)"
)
_AFTER = re.compile(
    r"\b(?:(?P<hedge>(?:cannot|can not|can't|not) (?:be |been )?(?:\w+ly )?(?:be )?"
    r"(?:excluded|ruled out)|difficult to exclude|(?:is|are) (?:also )?"
    r"(?:possible|suspected|questioned|questionable|equivocal|a (?:possibility|consideration))"
    r"|(?:possible|suspected|questioned|unlikely|less likely)(?= ?$|,)|(?:is|are) unlikely"
    r"|(?:may|might|could) (?:also )?be (?:present|considered)|in the differential)"
    r"|(?P<denial>(?:not|no longer) (?:\w+ly |well |be )?(?:seen|identified|present|visible|evident"
    r"|visuali[sz]ed|demonstrated|appreciated|apparent|detected|noted|observed|shown|suspected)"
    r"|(?:resolved|cleared|absent|removed|excluded|ruled out|discontinued|gone)"
    r"(?= ?$|,| (?:and|since|in|on|from|after|following|completely|now)\b)))\b"
)
_ANSWER = re.compile(
    r"(?:(?:[ /]\w+|, \w+){0,3}? ?[:?=]| (?=(?:none|nil|negative|absent|no)$))"
    r" ?(?:there (?:is|are) )?"
    r"(?:(?P<hedge>possibl[ey]|equivocal|uncertain|indeterminate|not excluded|cannot)"
    r"|(?P<denial>none|no|nil|negative|absent|not (?:seen|identified|present|evident))"
    r"|yes)\b|(?P<aside>(?:[ /]\w+){0,3}:(?: n/a)?$)"
)
"""The rest of a form's line: "Pneumothorax: none"."""
_OWN_STATEMENT = re.compile(
    r"\b(?:small|mild\w*|moderate\w*|severe|minimal|trace|tiny|stable|unchanged|persist\w+|low"
    r"|remains?|again|chronic|old|healed|increas\w+|decreas\w+|improv\w+|worsen\w+|known|probable"
    r"|left|right|bilateral|bibasilar|in place|in situ|cardiomegaly|tortuous|degenerative"
    r"|new|develop\w+|residual|calcified|hyper\w+|is present)\b"
)
_DESCRIBED = re.compile(r"\b(?:small|mild|moderate|large|stable|persistent|is)\b")
_VERB = re.compile(r"\b(?:is|are|appears?|remains?|persists?)\b")
_ALTERNATIVE = re.compile(r"\b(?:or|nor)\b")
_STILL_THERE = re.compile(r"but (?:persists?|remains?)\b")
_QUESTION = re.compile(r"\?\W*$")
_MEANINGS = {
    "hedge": Certainty.UNCERTAIN,
    "query": Certainty.UNCERTAIN,
    "denial": Certainty.DENIED,
    "aside": None,
}


def without_false_cues(text: str) -> str:
    """Blank phrases such as "no change in", which deny nothing. Positions are kept."""
    return _FALSE_CUE.sub(lambda cue: "|".ljust(len(cue[0])), text)


def certainty_of(text: str, start: int, end: int) -> Certainty | None:
    """None where the finding is only history, a request or advice."""
    opening, closing = _clause(text, start, end)
    if (answer := _ANSWER.match(text, end)) and not _DESCRIBED.search(text, opening, start):
        return _MEANINGS[answer.lastgroup] if answer.lastgroup else Certainty.ASSERTED
    before = _cue_before(text, opening, start, end, closing)
    if before in ("denial", "aside"):
        return _MEANINGS[before]
    if cue := _cue_after(text, end, closing) or before:
        return _MEANINGS[cue]
    # In "Opacity, atelectasis?" the question is about the last phrase alone.
    if _QUESTION.search(text) and ("," not in text[end:] or _VERB.match(text)):
        return Certainty.UNCERTAIN
    return Certainty.ASSERTED


def _clause(text: str, start: int, end: int) -> tuple[int, int]:
    opening = 0
    for limit in _CLAUSE_BREAK.finditer(text):
        if limit.start() >= end:
            return opening, limit.start()
        if limit.end() <= start:
            opening = limit.end()
    return opening, len(text)


def _cue_before(text: str, opening: int, start: int, end: int, closing: int) -> str | None:
    if _VERB.search(text, start, end):
        opening = start  # "The heart is enlarged" is a clause by itself.
    cues = [
        cue.lastgroup
        for cue in _BEFORE.finditer(text, opening, end)
        if _reaches(text, cue.end(), start, closing)
    ]
    # A hedge inside a denial or a request stays so: "no opacity concerning for pneumonia".
    return next((kind for kind in ("aside", "denial") if kind in cues), cues[0] if cues else None)


def _reaches(text: str, cue: int, start: int, closing: int) -> bool:
    """A cue runs on through a list, but not into "no pneumothorax, small left effusion"."""
    item = max(text.rfind(",", cue, start), text.rfind(" and ", cue, start))
    if item < 0:
        return True
    if _VERB.search(text, cue, item):
        return False
    item_end = text.find(",", start, closing)
    words = text[item : item_end if item_end >= 0 else closing]
    if text.endswith(("removal of", "resolution of"), 0, cue):
        words = re.sub(r"left|right|bilateral", "", words)  # What has gone had a side too.
    if not _OWN_STATEMENT.search(words):
        return True
    return text[item] == "," and bool(_ALTERNATIVE.search(text, item, closing))


def _cue_after(text: str, end: int, closing: int) -> str | None:
    if text.startswith("which", closing):
        closing = _clause(text, closing + 1, closing + 1)[1]
    cue = _AFTER.search(text, end, closing)
    if not cue or _STILL_THERE.match(text, closing) or re.search(r"\btips?\b", text[: cue.start()]):
        return None
    between = text[end : cue.start()]
    if re.search(r"(?:,| and) (?!which|now|has|have|is|are)\w", between):
        # Another subject stands between, so the cue is shared only by a list.
        listed = _ALTERNATIVE.search(between) or (
            " and " in between and re.search(r"\b(?:are|have|were)\b", between)
        )
        if not listed or re.search(r"\b(?:is|are|remains?|persists?)\b.*(?:,| and )", between):
            return None
    return cue.lastgroup
