"""Whether a site's sentence is safe in a draft, and what must hold of a study for it to be true."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from radassist.drafting.phrasebook import vocabulary as known
from radassist.language.certainty import Certainty, certainty_of
from radassist.language.labeller import Reading, label_sentence, normalise
from radassist.language.lexicon import ACUTE_TAGS, LUNG_TAGS
from radassist.language.phrases import statements
from radassist.language.plan import finding_slot
from radassist.language.slots import Assessment, Section, Slot, Topic
from radassist.language.tags import TAGS, State

WORD = re.compile(r"[a-z']+")
PLAIN_SENTENCE = re.compile(r"[A-Za-z][A-Za-z ,;:/'-]{0,200}\.")
MISUSED = re.compile(
    r"\bnot\b(?! (?:appear )?(?:enlarged|widened|seen|identified|present|evident|visible))"
    r"|\b(?:no|without) (?:\w+ )?(?:normal|clear|intact|sharp)\b|\bfree\b(?! of| from)"
    r"|(?<!pleural )\b(?:air\b(?! space)|collections?)|\babsent\b(?!$|,)"
)
"""Harmless words, put so that they speak of something abnormal or unchecked."""
CLAUSE_BREAK = re.compile(r";| with |,? and there |,(?!.*(?:,| or | nor | and ))")
NEGATION = re.compile(r"\b(?:no|not|without|free|negative|neither|none|nil|absent)\b")
NAMED_PART = re.compile(r"(?:bony|bone|osseous|skeletal|mediastinal|hilar|air ?space) $")
_STUDY = r"(?:chest|(?:chest )?(?:study|exam|examination|radiographs?|x ray|film))"
_FINE = r"(?:normal|unremarkable|negative|within normal limits)"
NORMAL_STUDY = re.compile(
    rf"{_FINE} {_STUDY}(?: of the chest)?|(?:the |this )?{_STUDY}(?: is)? {_FINE}"
    r"|(?:nothing acute|(?:there (?:is|are) )?no (?:evidence of )?"
    r"(?:(?:acute|active|significant) )?"
    r"(?:(?:cardiopulmonary|cardiorespiratory|intrathoracic|thoracic|chest) )?"
    r"(?:abnormality|abnormalities|disease|process|findings?|pathology))"
    r"(?: (?:is |are )?(?:seen|identified|detected|demonstrated))?(?: (?:in|of) the chest)?"
)
"""Only in an impression do these speak for the whole study, so the labeller cannot tell."""


class Unfit(Exception):
    """Its message ends the sentence "Not learned, because it ..."."""


@dataclass(frozen=True, kw_only=True)
class Normal:
    """What a sentence that denies things says."""

    topics: tuple[Topic, ...]
    """The plan's statements that it makes, beside denying by name. The first leads."""
    denied: frozenset[str]
    named: frozenset[str]
    """Each must be absent. "The lungs are clear" also denies tags that may be unchecked."""
    contradicted_by: frozenset[str]


def vet(text: str, section: Section) -> Slot | Normal:
    """The one finding that the sentence states, or what it denies. Raises `Unfit`."""
    if not PLAIN_SENTENCE.fullmatch(text):
        raise Unfit("holds a number, a question or brackets")
    reading, words = label_sentence(text), normalise(text)
    if reading.uncertain:
        raise Unfit("is uncertain")
    if reading.asserted:
        return _statement(words, reading, section)
    if section is Section.IMPRESSION and NORMAL_STUDY.fullmatch(words):
        return _summary(words, frozenset(ACUTE_TAGS))
    if unknown := [word for word in WORD.findall(words) if word not in known.IN_NORMALS]:
        raise Unfit(f"says '{unknown[0]}', which is not known to be safe in a draft")
    clauses = CLAUSE_BREAK.split(words)
    if MISUSED.search(words) or not all(_denials(words)) or not all(map(_reassures, clauses)):
        raise Unfit("may state an abnormality")
    if section is Section.IMPRESSION:
        return _summary(words, reading.denied)
    return _normal(words, reading.denied)


def _statement(words: str, reading: Reading, section: Section) -> Slot:
    if len(reading.mentions) > 1:
        raise Unfit("states a finding together with something else")
    (said,) = reading.mentions
    finding = Assessment(tag=said.tag, state=State.PRESENT, side=said.side, zone=said.zone)
    permitted = (text for part in Section for text in statements(finding_slot(finding, part)))
    if _content(words) not in (_content(normalise(text)) for text in permitted):
        raise Unfit("says more of the finding than the model can tell")
    return finding_slot(finding, section)


def _content(words: str) -> set[str]:
    meant = " ".join(known.SYNONYMS.get(word, word) for word in WORD.findall(words))
    return set(meant.split()) - known.FILLER


def _reassures(clause: str) -> bool:
    """A clause that only names a part, as in "with a soft tissue shadow", is about something."""
    used = set(WORD.findall(clause))
    parts = known.LUNGS.union(*known.ROUTINE.values())
    return bool(used & known.NORMAL or NEGATION.search(clause) or not used & parts)


def _denials(words: str) -> Iterator[bool]:
    """For each word of an abnormality that has no tag, whether it is denied."""
    for word in WORD.finditer(words):
        if word[0] in known.DENIED | known.GENERAL:
            yield certainty_of(words, *word.span()) is Certainty.DENIED


def _summary(words: str, denied: frozenset[str]) -> Normal:
    used = set(WORD.findall(words))
    parts = set(known.SUBJECTS).union(*known.ROUTINE.values())
    if denied != set(ACUTE_TAGS) or used & parts:
        raise Unfit("is not the impression of a study without an acute finding")
    return Normal(
        topics=(Topic.SUMMARY,),
        denied=denied,
        named=denied,
        contradicted_by=frozenset(() if used & {"acute", "active"} else TAGS),
    )


def _normal(words: str, denied: frozenset[str]) -> Normal:
    used = set(WORD.findall(words))
    calls_normal = not known.NORMAL.isdisjoint(WORD.findall(words.replace("clear of", "")))
    clear = denied.issuperset(LUNG_TAGS)
    subjects = [denied.intersection(known.SUBJECTS[word]) for word in used & known.SUBJECTS.keys()]
    topics = [Topic.LUNGS] * clear + [Topic.HEART] * ("cardiomegaly" in denied)
    topics += [topic for topic, parts in known.ROUTINE.items() if used & parts]
    # The labeller must have understood every part, or the sentence would say more than its tags.
    lungs_unread = used & known.LUNGS and denied.isdisjoint(LUNG_TAGS)
    clear_unread = used & {"lungs", "fields", "parenchyma"} and calls_normal and not clear
    says_something = denied or (topics and (calls_normal or any(_denials(words))))
    if not all(subjects) or lungs_unread or clear_unread or not says_something:
        raise Unfit("cannot be read as findings")
    contradicted = {tag for word in used for tag in known.CONTRADICTED_BY.get(word, ())}
    of_bones = topics == [Topic.BONES] and denied <= {"fracture"}
    return Normal(
        topics=tuple(topics),
        denied=denied,
        named=denied.difference(LUNG_TAGS if clear else ()).union(*subjects),
        contradicted_by=frozenset(TAGS if _sweeping(words) and not of_bones else contradicted),
    )


def _sweeping(words: str) -> bool:
    """As in "no effusion or acute process", which any finding at all would belie."""
    for word in WORD.finditer(words):
        before = words[: word.start()]
        if word[0] in known.GENERAL and not NAMED_PART.search(before):
            return True
        if word[0] in known.STUDY | {"chest"} and not re.search(
            r"\b(?:on|in|of) \S+ \S* ?$", before
        ):
            return True
    return False
