"""Every sentence that may state a finding.

Findings has full sentences and the impression bare phrases, so no draft repeats itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from radassist.language.slots import Section, Severity, Slot, Zone
from radassist.language.tags import TAGS, Side


@dataclass(frozen=True)
class Noun:
    text: str
    plural: str | None = None
    """Set for what can be counted, which takes an article."""
    is_plural: bool = False


NOUNS = {
    "cardiomegaly": (Noun("cardiomegaly"), Noun("enlargement of the cardiac silhouette")),
    "pleural_effusion": (Noun("pleural effusion", "pleural effusions"),),
    "atelectasis": (Noun("atelectasis"),),
    "lung_opacity": (Noun("opacity", "opacities"),),
    "pulmonary_edema": (Noun("pulmonary vascular congestion or edema"),),
    "pneumothorax": (Noun("pneumothorax", "pneumothoraces"),),
    "nodule_or_mass": (Noun("nodule or mass", "nodules or masses"),),
    "hyperinflation": (
        Noun("hyperinflation of the lungs"),
        Noun("hyperinflated lungs", None, True),
    ),
    "low_lung_volumes": (Noun("low lung volumes", is_plural=True),),
    "granuloma": (
        Noun("calcified granuloma or lymph node", "calcified granulomas or lymph nodes"),
    ),
    "scarring": (Noun("scarring or fibrosis"),),
    "aortic_disease": (
        Noun("tortuous or calcified aorta", "tortuous or calcified aortas"),
        Noun("tortuosity or calcification of the aorta"),
        Noun("tortuosity or calcification of the thoracic aorta"),
    ),
    "spine_degeneration": (
        Noun("degenerative changes of the spine", is_plural=True),
        Noun("degenerative changes in the spine", is_plural=True),
    ),
    "scoliosis": (Noun("curvature of the spine"), Noun("spinal curvature")),
    "device": (Noun("line, tube, implant or clip", "lines, tubes, implants or clips"),),
    "hernia": (Noun("hiatal or diaphragmatic hernia", "hiatal or diaphragmatic hernias"),),
    "fracture": (Noun("fracture", "fractures"),),
}
"""None is narrower than its tag. The first is the plain wording."""

CLAUSES = {
    "cardiomegaly": (
        "the cardiac silhouette is enlarged",
        "the heart is enlarged",
        "the heart size is enlarged",
        "heart size is enlarged",
    ),
    "hyperinflation": (
        "the lungs are hyperinflated",
        "the lungs are hyperexpanded",
        "lungs are hyperinflated",
        "lungs are hyperexpanded",
    ),
    "low_lung_volumes": (
        "lung volumes are low",
        "the lung volumes are low",
        "the lungs are hypoinflated",
    ),
    "aortic_disease": (
        "the aorta is tortuous or calcified",
        "the thoracic aorta is tortuous or calcified",
    ),
    "device": ("a line, tube, implant or clip is present",),
}
"""Sentences that read better than "there is"."""

_DEGREES = dict(zip(Severity, ("mild", "moderate", "severe"), strict=True))
_ADVERBS = {severity: f"{word}ly" for severity, word in _DEGREES.items()}
_SIZES = dict(zip(Severity, ("small", "moderate", "large"), strict=True))
GRADES = {name: _DEGREES for name in NOUNS if name not in ("device", "fracture")} | {
    **dict.fromkeys(("pleural_effusion", "pneumothorax", "lung_opacity"), _SIZES),
    **dict.fromkeys(("nodule_or_mass", "granuloma", "hernia"), _SIZES),
    **dict.fromkeys(("low_lung_volumes", "aortic_disease"), _ADVERBS),
}
"""The word for each severity, for the tags that have one."""
SEVERITY_WORDS = {word for words in GRADES.values() for word in words.values()}

PARTICIPLES = ("present", "noted", "seen", "identified", "demonstrated")
_ZONES = {Zone.UPPER: "upper", Zone.MIDDLE: "mid", Zone.LOWER: "lower"}


@dataclass(frozen=True)
class Phrase:
    """A finding and its place: "a" + "nodule or mass" + " in the left lung"."""

    article: str
    head: str
    tail: str
    verb: str

    @property
    def bare(self) -> str:
        return self.head + self.tail


@cache
def statements(slot: Slot) -> tuple[str, ...]:
    """In lower case and without a full stop. The first is the plain wording."""
    if slot.section is Section.IMPRESSION:
        return tuple(phrase.bare for phrase in phrases(slot))
    sentences = [] if slot.severity else list(CLAUSES.get(slot.tags[0], ()))
    for phrase in phrases(slot):
        sentences.append(f"there {phrase.verb} {phrase.article}{phrase.bare}")
        sentences += [
            f"{phrase.article}{phrase.head} {phrase.verb} {participle}{phrase.tail}"
            for participle in PARTICIPLES
        ]
    return tuple(sentences)


def phrases(slot: Slot) -> Iterator[Phrase]:
    grade = f"{GRADES[slot.tags[0]][slot.severity]} " if slot.severity else ""
    for noun in NOUNS[slot.tags[0]]:
        many = noun.plural if slot.side is Side.BILATERAL else None
        for before, after in _places(slot):
            head = grade + before + (many or noun.text)
            article = "" if many or not noun.plural else "an " if head[0] in "aeiou" else "a "
            yield Phrase(article, head, after, "are" if many or noun.is_plural else "is")


def _places(slot: Slot) -> list[tuple[str, str]]:
    """Words before and after the noun. Never a lobe, which a frontal view cannot tell."""
    tag, side = slot.tags[0], slot.side
    if not TAGS[tag].zoned:
        if side is None:
            return [("", "")]
        if side is Side.BILATERAL:
            return [("bilateral ", "")]
        places = [(f"{side} ", ""), (f"{side}-sided ", ""), ("", f" on the {side}")]
        return places[1:] if tag == "fracture" else places
    if slot.zone is None:
        if side is Side.BILATERAL:
            return [("bilateral ", ""), ("", " in both lungs")]
        if side:
            # A calcified node may lie at the hilum, outside the lung.
            return [("", f" on the {side}" if tag == "granuloma" else f" in the {side} lung")]
        return [("pulmonary " if tag in ("lung_opacity", "nodule_or_mass") else "", "")]
    zone = _ZONES[slot.zone]
    if side is Side.BILATERAL:
        places = [("", f" in both {zone} zones"), ("", f" in both {zone} lungs")]
        basal = [("bibasilar ", ""), ("", " in the lung bases")]
    else:
        named = f"{side} " if side else ""
        places = [("", f" in the {named}{zone} {part}") for part in ("zone", "lung")]
        basal = [(f"{named}basilar ", ""), ("", f" in the {named}lung base")]
    return places + basal if slot.zone is Zone.LOWER else places
