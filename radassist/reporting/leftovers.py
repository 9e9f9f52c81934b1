"""Stock sentences, the model's or the normal report's, that the reader's edits have left behind.

The labeller knows only the tags, so any other sentence of the reader's that names a place or a
disease is taken for a finding, unless it reassures.
"""

import re
from collections.abc import Iterator, Sequence

from radassist.language.slots import Role
from radassist.reporting.consistency import Pair, sections
from radassist.reporting.passages import Passage

_REASSURING = re.compile(
    r"^(?:\w+ ){0,3}(?:no|negative)\b|\b(?:(?:no|without) acute|(?:is|are) not|normal(?:ly)?"
    r"|unremarkable|clear|intact|midline|stable|unchanged|sharp|satisfactory|free of"
    r"|well.(?:expanded|aerated|inflated)|old|healed|remote|ratio)\b",
    re.IGNORECASE,
)
_CLINICAL = re.compile(
    r"\b(?:left|right|bilateral|ap[ei][xc]|hil[aiu]|lob[ae]|lung|pulmon|pleur|bronch|trache|aort"
    r"|heart|cardi|peri|rib|clavic|stern|verteb|neck|abdom|bowel|o?esophag|sub|cavit|lesion|lucen"
    r"|miliary|foreign|dislocat|lytic|aneurysm|thicken|deviat|elevat|enlarg|dilat|suspici|concern"
    r"|tubercul|tb\b|malign|metasta|abnormal)|mediastin|diaphragm|pneum|opathy|fractur|ectasis",
    re.IGNORECASE,
)
_REGIONS = (
    (r"osseous|bony|bones|skelet", r"fractur|lytic|dislocat|destruct"),
    (r"mediastin", r"mediastin"),
)
"""How a normal statement names each, and the words of a finding there."""


def only_in_impression(passages: Sequence[Passage]) -> list[Passage]:
    """The model's findings that the reader has taken out of one section and not the other."""
    findings, impression = sections(passages)
    mentioned = {said.tag for passage in findings for said in passage.assessments}
    return [
        p for p in impression if findings and p.untouched and {*p.tags(Role.ASSERT)} - mentioned
    ]


def under_normal_impression(passages: Sequence[Passage], normal_report: str) -> list[Passage]:
    """What the reader has found that is no tag, while the impression is still a stock normal."""
    findings, impression = sections(passages)
    if not impression or not all(_is_stock_normal(p, normal_report) for p in impression):
        return []
    return [p for p in _found(findings, normal_report) if p.role is None]


def beside_normal_statement(passages: Sequence[Passage], normal_report: str) -> Iterator[Pair]:
    """A finding of the reader's, and a stock statement that calls its region normal."""
    normals = [passage for passage in passages if _is_stock_normal(passage, normal_report)]
    for region, finding in _REGIONS:
        if own := [p for p in _found(passages, normal_report) if re.search(finding, p.text, re.I)]:
            yield from ((own[0], p) for p in normals if re.search(region, p.text, re.I))


def _is_stock_normal(passage: Passage, normal_report: str) -> bool:
    stock = passage.untouched or passage.text in normal_report
    return bool(stock) and passage.role not in (Role.ASSERT, Role.CONFIRM)


def _found(passages: Sequence[Passage], normal_report: str) -> Iterator[Passage]:
    for passage in passages:
        own = not passage.untouched and not _is_stock_normal(passage, normal_report)
        worrying = _CLINICAL.search(passage.text) and not _REASSURING.search(passage.text)
        if own and worrying and passage.role in (None, Role.ASSERT):
            yield passage
