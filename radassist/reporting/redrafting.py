"""Bringing the model's sentences into a report without touching a word of the reader's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from radassist.drafting.draft import Draft, Sentence
from radassist.language.lexicon import LUNG_TAGS
from radassist.language.slots import Role, Section, Slot, Style, Topic
from radassist.language.wording import plain_sentence
from radassist.reporting.layout import Layout, same_subject
from radassist.reporting.passages import Passage
from radassist.reporting.report import Heading, Report


@dataclass(frozen=True)
class Redrafted:
    report: Report
    written: tuple[Sentence, ...]
    """Every sentence that the model has now put in it, oldest first."""


def bring_in(
    report: Report,
    passages: Sequence[Passage],
    written: Sequence[Sentence],
    draft: Draft,
    answered: Collection[str],
) -> Redrafted:
    """Put a whole draft beside the reader's words, in place of any earlier one.

    What the reader has said is not repeated, and what they have found is not denied. A finding
    that they have denied does come in: the checks before signing point to the contradiction.
    """
    theirs = [p for p in passages if not p.untouched or {*p.tags(Role.ASSERT)} & {*answered}]
    found = _tags(theirs, Role.ASSERT) | _tags(theirs, Role.CONFIRM)

    def wanted(slot: Slot) -> bool:
        if slot.topic is Topic.FINDING:
            return slot.tags[0] not in answered
        if slot.role is Role.ROUTINE:
            return not _tags(theirs, Role.DENY) and not found
        return not any(_is_about(slot, tag) for tag in found)

    fresh = [_unsaid(sentence, theirs) for sentence in draft.sentences if wanted(sentence.slot)]
    stale = [passage for passage in passages if passage not in theirs]
    return _apply(Layout(report, passages, stale), written, fresh, draft, in_place=False)


def follow_findings(
    report: Report,
    passages: Sequence[Passage],
    written: Sequence[Sentence],
    before: Sequence[Slot],
    new: Draft,
    tags: Collection[str],
) -> Redrafted:
    """Rewrite the untouched sentences about `tags`, and those that their change bears on.

    `before` is the model's plan for the findings as they were reported, and `new` its words now.
    """
    after = {sentence.slot for sentence in new.sentences}

    def affected(slot: Slot) -> bool:
        if any(_is_about(slot, tag) for tag in tags):
            return True
        # A site's sentence is in neither plan if the model has changed since it was written.
        changed = (slot not in before) if slot in after else (slot in before or bool(slot.wording))
        return slot.topic is not Topic.FINDING and (changed or slot.topic is Topic.SUMMARY)

    slots = {p: p.untouched.slot for p in passages if p.untouched}
    stale = [p for p, slot in slots.items() if affected(slot) and slot not in after]
    fresh: list[Sentence | None] = []
    for sentence in new.sentences:
        slot = sentence.slot
        if slot in slots.values():
            continue
        if not _withdrawn(slot, before, written, slots.values()):
            if affected(slot) or any(same_subject(slot, slots[p]) for p in stale):
                fresh.append(sentence)
        elif slot.topic in (Topic.FINDING, Topic.NEGATIVES):
            fresh.append(_only(sentence, tags))
    theirs = [passage for passage in passages if not passage.untouched]
    unsaid = [_unsaid(sentence, theirs) for sentence in fresh if sentence]
    return _apply(Layout(report, passages, stale), written, unsaid, new, in_place=True)


def restyle(
    report: Report,
    passages: Sequence[Passage],
    written: Sequence[Sentence],
    before: Sequence[Slot],
    new: Draft,
) -> Redrafted:
    """Lay the untouched findings out again. What is stated or asked keeps its words."""
    theirs = [passage for passage in passages if not passage.untouched]
    ours = {p: p.untouched for p in passages if p.untouched and p.heading is Heading.FINDINGS}
    standing = [sentence.slot for sentence in ours.values()]
    fresh: list[Sentence | None] = []
    for sentence in (s for s in new.sentences if s.slot.section is Section.FINDINGS):
        if sentence.slot.topic is Topic.FINDING:
            fresh += [own for own in ours.values() if same_subject(own.slot, sentence.slot)]
        elif not _withdrawn(sentence.slot, before, written, standing):
            fresh.append(_unsaid(sentence, theirs))
    stale = [p for p, own in ours.items() if own in fresh or own.slot.topic is not Topic.FINDING]
    return _apply(Layout(report, passages, stale), written, fresh, new, in_place=False)


def _apply(
    layout: Layout,
    written: Sequence[Sentence],
    candidates: Sequence[Sentence | None],
    draft: Draft,
    *,
    in_place: bool,
) -> Redrafted:
    fresh = [sentence for sentence in candidates if sentence]
    plan = [sentence.slot for sentence in draft.sentences]
    for sentence in fresh:
        if not (in_place and layout.substitute(sentence)):
            index = next(n for n, slot in enumerate(plan) if same_subject(slot, sentence.slot))
            layout.insert(sentence, plan[index + 1 :], by_organ=draft.style is Style.STRUCTURED)
    return Redrafted(layout.report, (*(s for s in written if s not in fresh), *fresh))


def _is_about(slot: Slot, tag: str) -> bool:
    """Clear lungs also speak of a lung finding that the model has not checked."""
    return tag in slot.tags or (slot.topic is Topic.LUNGS and tag in LUNG_TAGS)


def _withdrawn(
    slot: Slot, plan: Sequence[Slot], written: Sequence[Sentence], standing: Collection[Slot]
) -> bool:
    """Whether the reader has deleted or edited the model's sentence on this subject."""

    def among(slots: Collection[Slot]) -> bool:
        return any(same_subject(slot, other) for other in slots)

    return among(plan) and among([s.slot for s in written]) and not among(standing)


def _tags(passages: Sequence[Passage], role: Role) -> set[str]:
    return {tag for passage in passages for tag in passage.tags(role)}


def _unsaid(sentence: Sentence, theirs: Sequence[Passage]) -> Sentence | None:
    """As much of it as the reader has not already said in that section."""
    slot = sentence.slot
    own = [passage for passage in theirs if passage.heading is Heading(slot.section)]
    if slot.topic is Topic.SUMMARY:
        return None if own else sentence
    if any(passage.text == sentence.text for passage in own):
        return None
    said = _tags(own, Role.DENY if slot.role is Role.DENY else Role.ASSERT)
    return _only(sentence, {*slot.tags} - said) if slot.tags else sentence


def _only(sentence: Sentence, tags: Collection[str]) -> Sentence | None:
    """A list of negatives can be cut short. Any other sentence stays whole or goes."""
    slot = replace(sentence.slot, tags=tuple(tag for tag in sentence.slot.tags if tag in tags))
    if not slot.tags:
        return None
    if slot == sentence.slot or slot.topic is not Topic.NEGATIVES:
        return sentence
    slot = replace(slot, wording=None)  # A site's own sentence names the whole list.
    return Sentence(text=plain_sentence(slot), slot=slot, plain=True)
