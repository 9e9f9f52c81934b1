"""Where sentences go in a report. The reader's text around them stays as it is."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from radassist.drafting.draft import Sentence
from radassist.language.slots import Role, Section, Slot, Topic
from radassist.language.tags import TAGS, Organ
from radassist.reporting.passages import Passage
from radassist.reporting.report import HEADING, INTERPRETATION, ORGAN_LABEL, Heading, Report


def same_subject(slot: Slot, other: Slot) -> bool:
    """Whether one sentence would stand in for the other, whatever each says."""
    if (slot.section, slot.topic) != (other.section, other.topic):
        return False
    return slot.topic not in (Topic.FINDING, Topic.NEGATIVES) or bool({*slot.tags} & {*other.tags})


@dataclass(eq=False)
class _Piece:
    text: str
    gap: str = ""
    """All that follows it, up to the next sentence or the end of the line."""
    slot: Slot | None = None
    stale: bool = False

    @property
    def role(self) -> Role | None:
        return self.slot.role if self.slot else None

    def is_among(self, slots: Collection[Slot]) -> bool:
        return any(self.slot and same_subject(self.slot, slot) for slot in slots)


@dataclass(eq=False)
class _Line:
    heading: Heading
    lead: str
    """What comes before the first sentence: a heading, an organ's label or a list marker."""
    pieces: list[_Piece] = field(default_factory=list)

    @property
    def organ(self) -> Organ | None:
        label = ORGAN_LABEL.match(self.lead)
        return Organ(label[1].lower()) if label else None

    @property
    def text(self) -> str:
        kept = (p.gap.lstrip(" ") if p.stale else p.text + p.gap for p in self.pieces)
        text = self.lead + "".join(kept)
        return text.rstrip(" ") if self.pieces and self.pieces[-1].stale else text

    @property
    def vacated(self) -> bool:
        return any(piece.stale for piece in self.pieces) and (
            not self.text or bool(ORGAN_LABEL.fullmatch(self.text))
        )


class Layout:
    """A report taken apart into lines and sentences, less the `stale` ones once put together."""

    def __init__(
        self, report: Report, passages: Sequence[Passage] = (), stale: Collection[Passage] = ()
    ) -> None:
        self._lines = list(_lines(report, passages, stale))

    @property
    def report(self) -> Report:
        return Report("\n".join(line.text for line in self._lines if not line.vacated))

    def substitute(self, sentence: Sentence) -> bool:
        """Put it in the place of a stale sentence on its subject, if there is one."""
        slot = sentence.slot
        for line, piece in ((each, piece) for each in self._lines for piece in each.pieces):
            if piece.stale and piece.is_among([slot]):
                # An answered question takes its rank in the impression, unless the reader's
                # numbering or words hold it where it is.
                reranked = slot.section is Section.IMPRESSION and piece.role is not slot.role
                if reranked and line.vacated:
                    return False
                piece.text, piece.slot, piece.stale = sentence.text, slot, False
                return True
        return False

    def insert(self, sentence: Sentence, following: Sequence[Slot], *, by_organ: bool) -> None:
        """Before the first sentence that is planned to follow it, or else at the section's end."""
        slot, heading = sentence.slot, Heading(sentence.slot.section)
        piece, later = _Piece(sentence.text, slot=slot), [slot, *following]
        lines = [line for line in self._lines if line.heading is heading]
        if not by_organ or slot.section is not Section.FINDINGS:
            leads = slot.section is Section.IMPRESSION and _is_critical(slot)
            successors = (
                line
                for line in lines
                if any(p.is_among(later) or (leads and not p.slot) for p in line.pieces)
            )
            self._add(_Line(heading, "", [piece]), before=next(successors, None))
        elif own := next((line for line in lines if line.organ is slot.organ), None):
            _join(own, piece, later)
        else:
            organs = list(Organ)
            successors = (x for x in lines if x.organ in organs[organs.index(slot.organ) :])
            labelled = _Line(heading, f"{slot.organ.capitalize()}: ", [piece])
            self._add(labelled, before=next(successors, None))

    def append(self, heading: Heading, text: str) -> None:
        """On a line of its own, except in the short sections at the top."""
        if heading in INTERPRETATION:
            self._add(_Line(heading, text), before=None)
        else:
            last = self._lines[self._end_of(heading) - 1]
            last.lead = f"{last.lead.rstrip(' ')} {text}"

    def _add(self, line: _Line, before: _Line | None) -> None:
        if before:
            index = self._lines.index(before) + bool(HEADING.match(before.lead))
            self._lines.insert(index, line)
            return
        index = self._end_of(line.heading)
        # An empty section has a line to type on, besides the one that sets it off from the next.
        spare = HEADING.fullmatch(self._lines[index - 1].text) and not any(
            following.text or following.pieces for following in self._lines[index : index + 2]
        )
        self._lines[index : index + bool(spare)] = [line]

    def _end_of(self, heading: Heading) -> int:
        """After the section's last words. A section that has gone is opened again."""
        filled = [(n, x.heading) for n, x in enumerate(self._lines) if x.lead.strip() or x.pieces]
        if own := [index for index, its in filled if its is heading]:
            return own[-1] + 1
        later = list(Heading)[list(Heading).index(heading) :]
        opened = (n for n, its in filled if its in later and HEADING.match(self._lines[n].lead))
        index = next(opened, len(self._lines))
        self._lines.insert(index, _Line(heading, f"{heading.upper()}:"))
        return index + 1


def _is_critical(slot: Slot) -> bool:
    return slot.role is Role.ASSERT and TAGS[slot.tags[0]].critical


def _join(line: _Line, piece: _Piece, later: Sequence[Slot]) -> None:
    pieces = line.pieces
    index = next((n for n, other in enumerate(pieces) if other.is_among(later)), len(pieces))
    # After words without a full stop, it would become part of the reader's sentence.
    if index and not pieces[index - 1].text.endswith((".", "?", "!")):
        index -= 1
    if index:
        pieces[index - 1].gap = pieces[index - 1].gap or " "
    elif not line.lead.endswith(" "):
        line.lead += " "
    piece.gap = " " if index < len(pieces) else ""
    pieces.insert(index, piece)


def _lines(
    report: Report, passages: Sequence[Passage], stale: Collection[Passage]
) -> Iterator[_Line]:
    heading, start = Heading.FINDINGS, 0
    for text in report.text.split("\n"):
        end = start + len(text)
        if opening := HEADING.match(text):
            heading = Heading(opening[1].lower())
        own = [passage for passage in passages if start <= passage.start < end]
        starts = [*(passage.start for passage in own), end]
        pieces = [
            _Piece(
                p.text, report.text[p.end : stop], p.source.slot if p.source else None, p in stale
            )
            for p, stop in zip(own, starts[1:], strict=True)
        ]
        yield _Line(heading, report.text[start : starts[0]], pieces)
        start = end + 1
