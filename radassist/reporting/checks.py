"""What is still open in a report, to be shown to the reader before it is signed."""

from collections.abc import Sequence

from radassist.errors import RadAssistError
from radassist.language.slots import Role
from radassist.reporting.passages import Passage
from radassist.reporting.report import INTERPRETATION, Report


class OpenItems(RadAssistError):
    """The reader may sign despite these, once they have seen them."""

    def __init__(self, items: Sequence[str]) -> None:
        super().__init__("\n".join(["Before you sign:", *items]))


def open_items(report: Report, passages: Sequence[Passage]) -> tuple[str, ...]:
    questions = dict.fromkeys(p.text for p in passages if p.role is Role.CONFIRM)
    empty = (heading for heading in INTERPRETATION if not report.section(heading))
    return (
        *(f"Unanswered: {question}" for question in questions),
        *(f"Empty section: {heading.title()}" for heading in empty),
    )
