"""The findings that the reader's signed words state. The model's own states play no part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.imaging.study import Code
from radassist.language.labeller import label_report, label_sentence
from radassist.language.sentences import split_sentences
from radassist.language.tags import Side, State
from radassist.records.entries import History
from radassist.reporting.report import INTERPRETATION

# A tag is wider than a code: "congestion" is not edema. So a code needs its own words too.
CODES = {
    "cardiomegaly": [(r"cardiomegaly|heart", Code("8186001", "SCT", "Cardiomegaly"))],
    "pleural_effusion": [(r"effusion|pleural fluid", Code("60046008", "SCT", "Pleural effusion"))],
    "atelectasis": [(r"atelecta", Code("46621007", "SCT", "Atelectasis"))],
    "lung_opacity": [(r"", Code("112033", "DCM", "Abnormal opacity"))],
    "pulmonary_edema": [(r"edema", Code("19242006", "SCT", "Pulmonary edema"))],
    "pneumothorax": [(r"", Code("36118008", "SCT", "Pneumothorax"))],
    "nodule_or_mass": [
        (r"^(?!.*\bmass).*nodule", Code("27925004", "SCT", "Nodule")),
        (r"^(?!.*nodul).*\bmass(?:es)?\b(?!.like| effect)", Code("4147007", "SCT", "Mass")),
    ],
    "fracture": [(r"", Code("125605004", "SCT", "Fracture of bone"))],
}


@dataclass(frozen=True)
class StatedFinding:
    tag: str
    side: Side | None
    codes: tuple[Code, ...]


def stated_findings(document: ReportDocument) -> list[StatedFinding]:
    """Only what is asserted. A finding that a later addendum denies or doubts is left out."""
    if document.status is ReportStatus.RETRACTED:
        return []
    stated: dict[str, StatedFinding] = {}
    for text in _interpretations(document.history):
        sentences = split_sentences(text)
        assessments = label_report(text)
        if not assessments:
            # "That was a skin fold" may withdraw any of them.
            stated.clear()
        for tag, assessment in assessments.items():
            before = stated.pop(tag, None)
            if assessment.state is State.PRESENT:
                finding = StatedFinding(tag, assessment.side, tuple(_codes(tag, sentences)))
                # The addendum may correct the side, or add the other one.
                agreed = before is None or before.side == finding.side
                stated[tag] = finding if agreed else replace(finding, side=None)
    return list(stated.values())


def _interpretations(history: History) -> Iterator[str]:
    """An addendum that settles an earlier signature's call says nothing new about the images."""
    yield "\n".join(history.report.report.section(heading) for heading in INTERPRETATION)
    called = {call.result for call in history.report.calls}
    for addendum in history.addenda:
        results = {call.result for call in addendum.calls}
        if not results or results - called:
            yield addendum.text
        called |= results


def _codes(tag: str, sentences: list[str]) -> Iterator[Code]:
    asserting = [sentence for sentence in sentences if _only_asserts(sentence, tag)]
    for words, code in CODES.get(tag, []):
        if any(re.search(words, sentence, re.IGNORECASE) for sentence in asserting):
            yield code


def _only_asserts(sentence: str, tag: str) -> bool:
    reading = label_sentence(sentence)
    certainties = {mention.certainty for mention in reading.mentions if mention.tag == tag}
    return tag in reading.asserted and len(certainties) == 1
