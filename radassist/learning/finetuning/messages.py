"""What a run tells the command, and through it the app. Nothing here needs torch."""

from msgspec import Struct

from radassist.records.tuning import Tuning


class Progress(Struct, frozen=True, tag="progress"):
    step: str
    done: int = 0
    total: int = 0
    """Zero for a step that cannot be counted."""


class Refusal(Struct, frozen=True):
    """A sentence that many reports have, and that a draft may not."""

    text: str
    reason: str


class Outcome(Struct, frozen=True, tag="outcome", kw_only=True):
    version: str
    tuning: Tuning
    activated: bool
    skipped: int
    """Reports without a frontal chest radiograph to learn from."""
    learned: tuple[str, ...]
    refused: tuple[Refusal, ...]
    """For this screen only: they may hold a name, so no model's folder keeps them."""

    def lines(self) -> list[str]:
        tuning = self.tuning
        lines = [
            f"Learned from {tuning.reports} reports, starting from {tuning.base}.",
            f"Compared with {tuning.compared_with} on {tuning.held_out} reports of other patients.",
            "",
            f"New wording: {tuning.wording.verdict}. {tuning.wording.reason}",
            f"New findings: {tuning.findings.verdict}. {tuning.findings.reason}",
        ]
        if self.skipped:
            lines.insert(1, f"Left out, with no readable frontal chest image: {self.skipped}.")
        if self.learned:
            lines += ["", "Your sentences that it learned:", *(f"  {t}" for t in self.learned)]
        if self.refused:
            lines += ["", "Common sentences that it did not learn:"]
            lines += [f"  {r.text} (it {r.reason})" for r in self.refused]
        return lines
