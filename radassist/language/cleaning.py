"""Turns a report into sentences that a drafter may learn: each fits a slot of the plan."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from radassist.language.check import fits
from radassist.language.labeller import label_report, label_sentence, normalise
from radassist.language.lexicon import ACUTE_TAGS, LUNG_TAGS
from radassist.language.phrases import statements
from radassist.language.plan import NEGATIVE_GROUPS, finding_slot
from radassist.language.sentences import split_sentences
from radassist.language.slots import Role, Section, Slot, Topic
from radassist.language.tags import State
from radassist.language.wording import as_sentence, plain_sentence

_QUALIFIERS = re.compile(
    r"\b(?:specifically,?|stable,?(?: and)?|unchanged,?(?: and)?|again|grossly|large|definite"
    r"|significant(?:ly)?|visible|obvious|sizable|convincing|overt|typical findings of|radiographic"
    r"|of the chest|in appearance|for patient age|for age|and (?:contour|configuration|shape)"
    r"|(?:well|normally) (?:expanded|aerated|inflated) and|and (?:well )?(?:expanded|aerated))"
    r"(?=$|[ ,])"
)
_SPELLINGS = {
    "air space": "airspace",
    "cardio mediastinal": "cardiomediastinal",
    "mediastinal and hilar": "mediastinal",
    "airspace opacity": "airspace disease",
    "remains": "is",
    "remain": "are",
}
_SUBJECTS = {
    Topic.HEART: r"heart size|cardiac silhouette|heart|cardiac|cardiomediastinal",
    Topic.MEDIASTINUM: r"mediastinum|mediastinal (?:contours?|silhouette)",
}
_NORMAL_PREDICATE = re.compile(r" (within normal limits|normal|unremarkable)")
UNSEEN = re.compile(
    r"xx|\d|\b(?:stab\w+|(?:un)?chang(?:e|ed|ing)|interval|again|prior|previous\w*|compar\w+"
    r"|persist\w*|remain\w*|redemonstrat\w+|resol\w+|improv\w+|worse\w*|new\w*|since|similar"
    r"|now|longer|continu\w+|histor\w+|known|status post|recommend\w*|ct|been|progress\w+)\b"
)


def free_sentences(text: str) -> list[str]:
    """As written, but for those with a redaction, a number, or what the image cannot show."""
    sentences = (" ".join(sentence.split()) for sentence in split_sentences(text))
    return [s for s in sentences if re.search(r"\w\w", s) and not UNSEEN.search(s.lower())]


def training_sentences(text: str, section: Section) -> list[tuple[Slot, str]]:
    """One pair for each slot that the text fills, in the text's order."""
    # The whole section settles a finding's place, and whether a denial is safe to learn.
    present = {tag: a for tag, a in label_report(text).items() if a.state is State.PRESENT}
    pairs: dict[Slot, str] = {}
    for sentence in split_sentences(text):
        words = _simplify(sentence)
        for tag in sorted(label_sentence(sentence).asserted):
            slot = finding_slot(present[tag], section)
            pairs.setdefault(slot, _nearest_statement(words, slot))
        for slot, cleaned in _normal_pairs(words, section):
            if present.keys().isdisjoint(slot.tags):
                pairs.setdefault(slot, cleaned)
    return [(slot, sentence) for slot, sentence in pairs.items() if fits(sentence, slot)]


def _simplify(sentence: str) -> str:
    words = _QUALIFIERS.sub("", normalise(sentence))
    words = re.sub(rf"\b({'|'.join(_SPELLINGS)})\b", lambda word: _SPELLINGS[word[0]], words)
    return " ".join(words.split()).replace(" ,", ",").strip(" ,")


def _nearest_statement(words: str, slot: Slot) -> str:
    """The permitted sentence that keeps most of the author's words, and adds fewest."""
    matcher = SequenceMatcher(b=re.findall(r"\w+", words))

    def likeness(statement: str) -> int:
        tokens = re.findall(r"\w+", statement)
        matcher.set_seq1(tokens)
        return 3 * sum(block.size for block in matcher.get_matching_blocks()) - len(tokens)

    return as_sentence(max(statements(slot), key=likeness))


def _normal_pairs(words: str, section: Section) -> Iterator[tuple[Slot, str]]:
    candidates = [as_sentence(part) for part in _parts(words)]
    for candidate in candidates:
        for slot in _normal_slots(candidate, section):
            if fits(candidate, slot):
                yield slot, candidate
    # What is denied by name in any other wording is learned in the plain one.
    for slot in _normal_slots(words, section):
        if slot.topic is Topic.NEGATIVES and re.search(r"\b(?:no|without|free of) ", words):
            named = label_sentence(re.sub(r"\b(?:clear|normal|acute)\b", "", words)).denied
            if named.issuperset(slot.tags):
                yield slot, plain_sentence(slot)


def _parts(words: str) -> Iterator[str]:
    """The sentence itself, then the simple statements that a compound one is made of."""
    yield words
    yield re.sub(r"\bthere are no\b", "no", words)
    clauses = re.split(r",? (?:and|with) (?=there|no|the lungs|lungs)|,? (?=without)|;|, ", words)
    yield from (re.sub(r"^without\b", "no", clause.strip()) for clause in clauses)
    if "without " in words:
        yield "no " + words.partition("without ")[2]
    if predicate := _NORMAL_PREDICATE.search(words):
        article = "the " if words.startswith("the ") else ""
        for topic, pattern in _SUBJECTS.items():
            if subject := re.search(rf"\b(?:{pattern})\b", words[: predicate.start()]):
                name = "heart size" if topic is Topic.HEART else subject[0]
                yield f"{article}{name} {'are' if name.endswith('s') else 'is'} {predicate[1]}"
    elif listed := re.fullmatch(r"normal (.+) and (.+)", words):
        yield from (f"normal {subject}" for subject in listed.groups())


def _normal_slots(sentence: str, section: Section) -> Iterator[Slot]:
    def slot(topic: Topic, tags: tuple[str, ...] = ()) -> Slot:
        return Slot(
            section=section, role=Role.DENY if tags else Role.ROUTINE, topic=topic, tags=tags
        )

    if section is Section.IMPRESSION:
        yield slot(Topic.SUMMARY, ACUTE_TAGS)
        return
    yield slot(Topic.HEART, ("cardiomegaly",))
    yield slot(Topic.LUNGS, LUNG_TAGS)
    yield slot(Topic.MEDIASTINUM)
    yield slot(Topic.BONES)
    denied = label_sentence(sentence).denied
    for group in NEGATIVE_GROUPS:
        if tags := tuple(tag for tag in group if tag in denied):
            yield slot(Topic.NEGATIVES, tags)
