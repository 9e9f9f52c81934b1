"""The viewer: it keeps the images, the prior and the footer in step with the reading."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from radassist.errors import RadAssistError
from radassist.reporting.report import Heading
from radassist.ui.viewer import marking
from radassist.ui.viewer.commands import Commands
from radassist.ui.viewer.footer import Footer
from radassist.ui.viewer.graph_panel import GraphPanel
from radassist.ui.viewer.grid import ImageGrid
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.viewer.offer import DraftOffer
from radassist.ui.viewer.overlays import Overlays
from radassist.ui.viewer.prior_panel import PriorPanel, citation
from radassist.ui.viewer.scene import Manner, Scene
from radassist.ui.viewer.tools import Tool
from radassist.ui.widgets import splitter, stack
from radassist.workflow.inspection import Inspection
from radassist.workflow.priors import Comparison
from radassist.workflow.reading import Reading
from radassist.workflow.services import Services

HINT = "Put the cursor in a sentence, or click the image, to see where the model looked."
LOOK_FOR_PRIORS_MS = 1000


class ViewerPane(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self.manner, self._told = services, Manner(), ""
        self._reading: Reading | None = None
        self.comparison: Comparison | None = None
        self.grid, self.prior = ImageGrid(self.manner), PriorPanel()
        self.graph = GraphPanel(services)
        self.offer, self.footer, self.commands = DraftOffer(), Footer(), Commands(self)
        self.views = self.grid.views
        self.overlays = Overlays(self, services)
        halves = splitter("prior", self.grid, self.prior)
        halves.setOrientation(Qt.Orientation.Vertical)
        halves.setSizes([840, 160])
        middle = splitter("graph", halves, self.graph, stretch=halves)
        stack(self, self.commands, self.offer, middle, self.footer, stretch=middle)

        self.grid.view_added.connect(self._adopt)
        self.grid.changed.connect(self._show_state)
        self.footer.more.clicked.connect(self.grid.show_more)
        self.prior.cite.clicked.connect(self.commands.cite.trigger)
        self.offer.button.clicked.connect(self.commands.draft.trigger)
        self._looking = QTimer(self, interval=LOOK_FOR_PRIORS_MS)
        self._looking.timeout.connect(self._look_for_priors)
        self._show_state()

    def show_reading(self, reading: Reading) -> None:
        self._let_go()
        self._reading, self.comparison = reading, Comparison(reading.study, self._services)
        for event in (reading.state_changed, self.comparison.changed):
            event.connect(self._show_studies)
        reading.images.changed.connect(lambda _: self._show_studies())
        reading.inspector.changed.connect(partial(self._tell, ""))
        self.graph.show_reading(reading)
        self._looking.start()
        self._show_studies()

    def show_nothing(self) -> None:
        self._let_go()
        self._show_studies()

    def perform(self, command: Callable[[], object]) -> None:
        self._told = ""
        try:
            if self._reading:
                command()
        except RadAssistError as error:
            self._told = str(error)
        self._show_state()

    def adjust(self, change: Callable[[Scene], object]) -> None:
        if (view := self.grid.active) and view.scene:
            change(view.scene)
            view.update()

    def take(self, tool: Tool) -> None:
        """Or put it down, if it is in hand."""
        tool = Tool.WINDOW if tool is self.manner.tool else tool
        if tool is Tool.BOX and self._reading and (reason := marking.why_no_box(self._reading)):
            raise RadAssistError(reason)
        self.manner.tool = tool
        marking.drop_unfinished(self.views + self.grid.prior_views)

    def escape(self) -> None:
        if self.manner.tool is not Tool.WINDOW:
            self.take(Tool.WINDOW)
        elif self._reading:
            self._reading.inspector.clear()

    def insert_measurement(self) -> None:
        if self._reading and self.comparison:
            marking.insert_measurement(self._reading, self.grid.active, self.comparison.prior)

    def delete_mark(self) -> None:
        reading, view = self._reading, self.grid.active
        if self.manner.tool is not Tool.BOX:
            self.adjust(lambda scene: scene.measurements and scene.measurements.pop())
        elif reading and view and reading.inspector.current.subject:
            reading.set_box(reading.inspector.current.subject, view.index, None)

    def draft_as_shown(self) -> None:
        if self._reading and self.offer.corrections is not None:
            forced = bool(self._reading.draft and self._reading.draft.forced)
            self._reading.redraft(self.offer.corrections, forced)

    def toggle_prior(self) -> None:
        if self.comparison:
            self.comparison.toggle()

    def step_prior(self) -> None:
        if self.comparison:
            self.comparison.step()

    def cite_prior(self) -> None:
        if self._reading and self.comparison and self.comparison.prior:
            self._reading.insert_text(citation(self.comparison.prior.study), Heading.COMPARISON)

    def _let_go(self) -> None:
        if self.comparison:
            self.comparison.close()
        self._reading = self.comparison = None
        self.manner.tool, self._told = Tool.WINDOW, ""
        self.commands.bare.setChecked(False)
        self.graph.show_reading(None)
        self._looking.stop()

    def _adopt(self, view: ImageView) -> None:
        view.touched.connect(partial(self.grid.choose, view))
        view.double_clicked.connect(self.grid.toggle_enlarged)
        view.clicked.connect(partial(self._find_sentences, view))
        view.measured.connect(partial(self._finish_measuring, view))
        view.box_drawn.connect(partial(self._keep_box, view))
        view.seen.connect(partial(self._mark_viewed, view))

    def _mark_viewed(self, view: ImageView) -> None:
        if self._reading and view in self.views:
            self._reading.mark_viewed(view.index)

    def _find_sentences(self, view: ImageView, x: float, y: float) -> None:
        """Only a click takes the focus: the reader may window and zoom while dictating."""
        self.grid.setFocus()
        if self._reading and self._reading.findings and view in self.views:
            count = len(self._reading.inspector.at_place(view.index, x, y))
            if not count:
                self._reading.inspector.clear()
                self._tell("No sentence is about this region.")
            elif count > 1:
                self._tell(f"{count} sentences are about this region: click again for the next.")

    def _finish_measuring(self, view: ImageView) -> None:
        if (measurement := marking.chosen_measurement(view)) and measurement.label:
            self.take(Tool.WINDOW)
            self._tell(f"{measurement.label}. F9 inserts it in the report.")

    def _keep_box(self, view: ImageView) -> None:
        if self._reading:
            self.perform(partial(marking.keep_box, self._reading, view))

    def _look_for_priors(self) -> None:
        with suppress(RadAssistError):  # The worklist reports records that cannot be read.
            if self.comparison and self.isVisible():
                self.comparison.refresh()

    def _show_studies(self) -> None:
        self.prior.show_comparison(self.comparison)
        self.grid.show_studies(self._reading, self.comparison.prior if self.comparison else None)

    def _tell(self, words: str) -> None:
        self._told = words
        self._show_state()

    def _show_state(self) -> None:
        reading, manner = self._reading, self.manner
        if reading and manner.tool is Tool.BOX and marking.why_no_box(reading):
            self.take(Tool.WINDOW)
        inspection = (
            reading.inspector.current if reading and not reading.draft_hidden else Inspection()
        )
        heatmap = inspection.heatmap
        for view in self.views:
            here = heatmap if heatmap and heatmap.image == view.index else None
            view.show_overlays(here, marking.box_on(reading, view.index) if reading else None)
        for view in self.views + self.grid.prior_views:
            view.show_tool()

        hint = HINT if reading and reading.findings and not inspection.caption else ""
        self.footer.follow(inspection, self.views, self._told or manner.tool.value or hint)
        self.offer.follow(reading, self.views)
        self.commands.follow(manner)
