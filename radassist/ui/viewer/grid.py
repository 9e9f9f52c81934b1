"""The views of a study and of its prior, hung side by side."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from radassist.drafting.draft import Correction, View
from radassist.ui.theme import Colour
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.viewer.lettering import Lettering
from radassist.ui.viewer.scene import Manner
from radassist.ui.viewer.tools import Tool
from radassist.workflow.hanging import hang, reading_order, view_of
from radassist.workflow.priors import Prior
from radassist.workflow.reading import Reading

GAP = 2


class ImageGrid(QWidget):
    view_added = Signal(ImageView)
    changed = Signal()

    def __init__(self, manner: Manner) -> None:
        super().__init__()
        self._manner = manner
        self._sources: dict[bool, Reading | Prior | None] = {False: None, True: None}
        self.views: list[ImageView] = []
        """In the order of the study's images, as are the prior's."""
        self.prior_views: list[ImageView] = []
        self._chosen: ImageView | None = None
        self.enlarged = False
        self.setMinimumSize(200, 200)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Images")

    @property
    def active(self) -> ImageView | None:
        """The one that commands act on."""
        views = self._in_order(prior=False) + self._in_order(prior=True)
        return self._chosen if self._chosen in views else next(iter(views), None)

    def show_studies(self, reading: Reading | None, prior: Prior | None) -> None:
        if reading is not self._sources[False]:
            self.enlarged = False
        self._follow(self.views, reading, prior=False)
        self._follow(self.prior_views, prior, prior=True)
        self._arrange()

    def choose(self, view: ImageView) -> None:
        if view is not self._chosen:
            self._chosen = view
            self._arrange()

    def step(self, images: int) -> None:
        views = self._in_order(prior=False) + self._in_order(prior=True)
        if active := self.active:
            self.choose(views[(views.index(active) + images) % len(views)])

    def show_more(self) -> None:
        """The next of the study's images that is not on the screen."""
        views = self._in_order(prior=False)
        last = max((place for place, view in enumerate(views) if not view.isHidden()), default=-1)
        self.choose(views[(last + 1) % len(views)])

    def toggle_enlarged(self) -> None:
        self.enlarged = not self.enlarged
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._arrange()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._arrange()

    def _in_order(self, *, prior: bool) -> list[ImageView]:
        source, views = self._sources[prior], self.prior_views if prior else self.views
        order = reading_order(source.study, source.draft) if source else []
        return [views[index] for index in order if index < len(views)]

    def _follow(self, views: list[ImageView], source: Reading | Prior | None, prior: bool) -> None:
        if source is not self._sources[prior]:
            self._sources[prior] = source
            while views:
                gone = views.pop()
                gone.hide()
                gone.show_image(None, "")
                gone.deleteLater()
        if source is None:
            return
        study, draft, images = source.study, source.draft, source.images
        for index in range(len(views), len(study.images)):
            views.append(ImageView(index, self._manner, self))
            self.view_added.emit(views[-1])
        for index, view in enumerate(views):
            view.show_image(images.loaded.get(index), images.problems.get(index, "Loading…"))
            view.lettering = Lettering.of(study, draft, index, prior=prior)
            view.tools = {Tool.WINDOW, Tool.RULER} if prior else {*Tool} - {Tool.RATIO}
            if view_of(study, draft, index) is not View.LATERAL:
                view.tools.add(Tool.RATIO)
            if view.scene and draft:
                view.scene.follow_draft(draft.corrections.get(index, Correction()))
            view.update()

    def _arrange(self) -> None:
        active, places = self.active, {}
        if active:
            page = hang(self._in_order(prior=False), self._in_order(prior=True), active)
            rows = [(active,)] if self.enlarged else page
            height = (self.height() + GAP) // len(rows)
            for row, views in enumerate(rows):
                width = (self.width() + GAP) // len(views)
                for column, shown in enumerate(views):
                    if shown:
                        places[shown] = QRect(
                            column * width, row * height, width - GAP, height - GAP
                        )
        frame = Colour.ACCENT if self.hasFocus() else Colour.EDGE if len(places) > 1 else None
        for view in self.views + self.prior_views:
            if view.frame != (wanted := frame if view is active else None):
                view.frame = wanted
                view.update()
            view.setGeometry(places.get(view, view.geometry()))
            view.setVisible(view in places)
        self.changed.emit()
