"""The study's images side by side, and what their heatmap shows."""

import math
from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from radassist.language.tags import TAGS
from radassist.ui.viewer.colours import Legend
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.widgets import Bar, Label, percentage, stack
from radassist.workflow.reading import Reading

WELCOME = "Open a chest radiograph with Ctrl+O, or a folder with Ctrl+Shift+O."
HINT = "Put the cursor in a sentence, or select a finding, to see where the model looked."
TAGS_NAMED = 3
LEAST_ATTENTION_NAMED = 0.05


class ViewerPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.views: list[ImageView] = []
        self.caption, self.attended = Label(), Label(style="footnote")
        self._legend = Legend()
        self._legend.hide()

        images, words, footer = QWidget(), QWidget(), Bar("bar")
        self._grid = QGridLayout(images)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        stack(words, self.caption, self.attended, stretch=self.caption)
        footer.fill(words, self._legend, stretch=words)
        footer.setFixedHeight(footer.sizeHint().height() + 4)
        stack(self, images, footer, stretch=images)
        self._set_views([ImageView(WELCOME)])

        self.addAction("&Fit to window", QKeySequence("Ctrl+0"), self._fit)
        self.addAction("&Hide heatmap", QKeySequence("Esc"), self._inspect_nothing)
        self._reading: Reading | None = None

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        self._set_views([ImageView("Loading…") for _ in reading.study.images])
        reading.images.changed.connect(partial(self._show_image, reading))
        for event in (reading.inspection_changed, reading.state_changed):
            event.connect(partial(self._show_inspection, reading))
        self._show_inspection(reading)

    def _set_views(self, views: list[ImageView]) -> None:
        for view in self.views:
            self._grid.removeWidget(view)
            view.hide()
            view.deleteLater()
        self.views = views
        columns = math.ceil(math.sqrt(len(views)))
        for index, view in enumerate(views):
            self._grid.addWidget(view, *divmod(index, columns))

    def _show_image(self, reading: Reading, index: int) -> None:
        if image := reading.images.loaded.get(index):
            self.views[index].show_pixels(image.display, image.radiograph.spacing)
        else:
            self.views[index].show_message(reading.images.problems[index])

    def _show_inspection(self, reading: Reading) -> None:
        inspection, heatmap = reading.inspection, reading.inspection.heatmap
        for index, view in enumerate(self.views):
            view.show_heatmap(heatmap if heatmap and heatmap.image == index else None)
        self._legend.setVisible(heatmap is not None)
        self.caption.setText(inspection.caption)
        hint = HINT if reading.findings and not inspection.caption else ""
        self.attended.setText(_attended(inspection.tag_attention) or hint)
        for label in (self.caption, self.attended):
            label.setVisible(bool(label.text()))

    def _fit(self) -> None:
        for view in self.views:
            view.fit()

    def _inspect_nothing(self) -> None:
        if self._reading:
            self._reading.inspect_nothing()


def _attended(attention: Mapping[str, float]) -> str:
    ranked = sorted(attention.items(), key=lambda item: -item[1])[:TAGS_NAMED]
    named = [
        f"{TAGS[t].label} {percentage(share)}"
        for t, share in ranked
        if share >= LEAST_ATTENTION_NAMED
    ]
    return f"Attended to: {', '.join(named)}" if named else ""
