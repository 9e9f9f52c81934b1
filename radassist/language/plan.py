"""Turns assessments into the sentences that a draft must, and may, have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from radassist.language.lexicon import ACUTE_TAGS, LUNG_TAGS
from radassist.language.phrases import GRADES
from radassist.language.slots import Assessment, Role, Section, Slot, Style, Topic
from radassist.language.tags import TAGS, Organ, State

NEGATIVE_GROUPS = (("lung_opacity", "pleural_effusion", "pneumothorax"), ("pulmonary_edema",))
"""The tags that one sentence may deny by name, in a slot's order."""

_CONTRADICTED_BY = {
    Topic.MEDIASTINUM: ("aortic_disease", "hernia", "nodule_or_mass", "granuloma", "pneumothorax"),
    Topic.BONES: tuple(name for name, tag in TAGS.items() if tag.organ is Organ.BONES),
}
"""Routine statements, and what silences each. A pneumothorax may shift the mediastinum."""

_INCIDENTAL = ("aortic_disease", "granuloma", "spine_degeneration", "scoliosis")
"""A mere doubt about one of these silences nothing."""

_NORMAL_ORDER = (
    Topic.HEART,
    Topic.LUNGS,
    Topic.NEGATIVES,
    Topic.MEDIASTINUM,
    Topic.BONES,
    Topic.SUMMARY,
)


def plan_report(
    assessments: Sequence[Assessment], *, anteroposterior: bool = False, style: Style = Style.PROSE
) -> list[Slot]:
    """Plan both sections. A tag without an assessment is unchecked."""
    states = dict.fromkeys(TAGS, State.UNCHECKED) | {a.tag: a.state for a in assessments}
    slots = [
        finding_slot(assessment, section, anteroposterior=anteroposterior)
        for assessment in assessments
        if assessment.state is State.PRESENT
        or (assessment.state is State.UNSURE and TAGS[assessment.tag].critical)
        for section in Section
    ]
    if not slots and State.ABSENT in states.values():
        slots.append(_summary(states))
    slots += _styled([*_denials(states, anteroposterior), *_routine(states)], style)
    slots.sort(key=slot_order)
    if style is Style.STRUCTURED:
        ranks = {organ: rank for rank, organ in enumerate(Organ)}
        slots.sort(key=lambda s: ranks[s.organ] if s.section is Section.FINDINGS else len(ranks))
    return slots


def _styled(normals: Sequence[Slot], style: Style) -> Sequence[Slot]:
    """A style changes only the normal statements: a finding always has its full sentence."""
    if style is Style.PROSE:
        return normals
    if style is Style.CONCISE:
        return [replace(slot, terse=True) for slot in normals if not slot.optional]
    by_organ = []
    for slot in normals:
        groups = [tuple(tag for tag in slot.tags if TAGS[tag].organ is organ) for organ in Organ]
        for tags in [group for group in groups if group] or [()]:
            by_organ.append(replace(slot, tags=tags, terse=True, optional=False))
    return by_organ


def finding_slot(
    assessment: Assessment, section: Section, *, anteroposterior: bool = False
) -> Slot:
    """The slot that states a present finding, or asks about an unsure one."""
    tag, present = TAGS[assessment.tag], assessment.state is State.PRESENT
    return Slot(
        section=section,
        role=Role.ASSERT if present else Role.CONFIRM,
        topic=Topic.FINDING,
        tags=(tag.name,),
        side=assessment.side if tag.sided else None,
        zone=assessment.zone if tag.zoned else None,
        severity=assessment.severity if present and tag.name in GRADES else None,
        field=tag.name == "device" and assessment.by_reader and section is Section.FINDINGS,
        anteroposterior=anteroposterior and tag.name == "cardiomegaly",
    )


def slot_order(slot: Slot) -> tuple[int, ...]:
    """A sort key for the order of a report."""
    impression = slot.section is Section.IMPRESSION
    if slot.topic is not Topic.FINDING:
        return impression, 4, _NORMAL_ORDER.index(slot.topic), slot.tags == NEGATIVE_GROUPS[1]
    tag = TAGS[slot.tags[0]]
    if slot.role is Role.CONFIRM:
        rank = 2
    elif tag.critical:
        rank = 0
    else:
        rank = 3 if impression else 1
    return impression, rank, tag.name != "pneumothorax", list(TAGS).index(tag.name)


def _denials(states: Mapping[str, State], anteroposterior: bool) -> Iterator[Slot]:
    def deny(topic: Topic, tags: Sequence[str]) -> Slot:
        return Slot(
            section=Section.FINDINGS,
            role=Role.DENY,
            topic=topic,
            tags=tuple(tags),
            anteroposterior=anteroposterior and topic is Topic.HEART,
        )

    absent = {tag for tag, state in states.items() if state is State.ABSENT}
    if "cardiomegaly" in absent:
        yield deny(Topic.HEART, ["cardiomegaly"])
    lung_tags = [tag for tag in LUNG_TAGS if states[tag] is not State.UNCHECKED]
    clear = absent.issuperset(["lung_opacity", *lung_tags])
    if clear:
        yield deny(Topic.LUNGS, lung_tags)
    if negatives := [tag for tag in NEGATIVE_GROUPS[0] if tag in absent]:
        yield deny(Topic.NEGATIVES, negatives)
    # A large heart or an effusion raises the question of heart failure.
    pertinent = State.PRESENT in (states["cardiomegaly"], states["pleural_effusion"])
    if pertinent and not clear and "pulmonary_edema" in absent:
        yield deny(Topic.NEGATIVES, NEGATIVE_GROUPS[1])


def _routine(states: Mapping[str, State]) -> Iterator[Slot]:
    raised = {
        tag
        for tag, state in states.items()
        if state is State.PRESENT or (state is State.UNSURE and tag not in _INCIDENTAL)
    }
    for topic, tags in _CONTRADICTED_BY.items():
        if raised.isdisjoint(tags):
            yield Slot(section=Section.FINDINGS, role=Role.ROUTINE, topic=topic, optional=True)


def _summary(states: Mapping[str, State]) -> Slot:
    """The usual "no acute abnormality" needs every acute tag to have been checked."""
    if all(states[tag] is State.ABSENT for tag in ACUTE_TAGS):
        role, tags = Role.DENY, tuple[str, ...](ACUTE_TAGS)
    else:
        role, tags = Role.ROUTINE, ()
    return Slot(section=Section.IMPRESSION, role=role, topic=Topic.SUMMARY, tags=tags)
