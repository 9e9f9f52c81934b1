"""Under the images: whose heatmap this is, and what the reader can do next."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from radassist.language.tags import TAGS
from radassist.ui.viewer.heat import Legend
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.widgets import Bar, Line, percentage, stack
from radassist.workflow.inspection import Inspection

ELSEWHERE = "The heatmap is on an image that is not on the screen."
TAGS_NAMED = 3
LEAST_ATTENTION_NAMED = 0.05


class Footer(Bar):
    """Of one height, so that the images do not move as the cursor does."""

    def __init__(self) -> None:
        super().__init__("bar")
        self.caption, self.detail, self.legend = Line(), Line(style="footnote"), Legend()
        self.more = QPushButton()
        self.more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        words = QWidget()
        stack(words, self.caption, self.detail, stretch=self.caption)
        self.fill(words, self.legend, self.more, stretch=words)
        self.setFixedHeight(self.sizeHint().height() + 4)

    def follow(self, inspection: Inspection, views: list[ImageView], advice: str) -> None:
        hidden = [view for view in views if view.isHidden()]
        elsewhere = ELSEWHERE if any(view.heatmap for view in hidden) else ""
        details = filter(None, (advice, elsewhere, _attended(inspection.tag_attention)))
        for label, text in ((self.caption, inspection.caption), (self.detail, "   ".join(details))):
            label.setText(text)
            label.setVisible(bool(text))
        self.legend.setVisible(inspection.heatmap is not None)
        self.more.setText(f"{len(hidden)} more image{'s' * (len(hidden) > 1)}")
        self.more.setVisible(bool(hidden))


def _attended(attention: Mapping[str, float]) -> str:
    ranked = sorted(attention.items(), key=lambda item: -item[1])[:TAGS_NAMED]
    named = [
        f"{TAGS[tag].label} {percentage(share)}"
        for tag, share in ranked
        if share >= LEAST_ATTENTION_NAMED
    ]
    return f"Attended to: {', '.join(named)}" if named else ""
