"""Under the images: whose heatmap this is, and what the reader can do next."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from radassist.language.tags import TAGS
from radassist.ui.viewer.heat import Legend
from radassist.ui.widgets import Bar, Label, percentage, stack

TAGS_NAMED = 3
LEAST_ATTENTION_NAMED = 0.05


class Footer(Bar):
    """Of one height, so that the images do not move as the cursor does."""

    def __init__(self) -> None:
        super().__init__("bar")
        self.caption, self.detail, self.legend = Label(), Label(style="footnote"), Legend()
        words = QWidget()
        stack(words, self.caption, self.detail, stretch=self.caption)
        self.fill(words, self.legend, stretch=words)
        self.setFixedHeight(self.sizeHint().height() + 4)

    def say(self, caption: str, detail: str) -> None:
        for label, text in ((self.caption, caption), (self.detail, detail)):
            label.setText(text)
            label.setVisible(bool(text))


def attended(attention: Mapping[str, float]) -> str:
    ranked = sorted(attention.items(), key=lambda item: -item[1])[:TAGS_NAMED]
    named = [
        f"{TAGS[tag].label} {percentage(share)}"
        for tag, share in ranked
        if share >= LEAST_ATTENTION_NAMED
    ]
    return f"Attended to: {', '.join(named)}" if named else ""
