"""How overlays are drawn: the toolbar's controls, kept in step with the settings."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker

from radassist.records.settings import Overlay
from radassist.workflow.services import Services

if TYPE_CHECKING:
    from radassist.ui.viewer.pane import ViewerPane


class Overlays:
    def __init__(self, pane: "ViewerPane", services: Services) -> None:
        self._pane, self._services, self._slider = pane, services, pane.commands.opacity
        pane.commands.bare.toggled.connect(self._show)
        self._slider.valueChanged.connect(self._take_opacity)
        self._slider.sliderReleased.connect(self._take_opacity)
        services.settings_changed.connect(self._follow_settings)
        self._follow_settings()

    def toggle_outline(self) -> None:
        outline = self._services.settings.overlay is Overlay.OUTLINE
        self._services.update_settings(overlay=Overlay.HEATMAP if outline else Overlay.OUTLINE)

    def _take_opacity(self) -> None:
        if not self._slider.isSliderDown():
            opacity = self._slider.value() / 100
            self._pane.perform(partial(self._services.update_settings, overlay_opacity=opacity))
        self._show()

    def _follow_settings(self) -> None:
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(self._services.settings.overlay_opacity * 100))
        self._show()

    def _show(self) -> None:
        pane, manner = self._pane, self._pane.manner
        manner.overlay = pane.footer.legend.overlay = self._services.settings.overlay
        manner.opacity = self._slider.value() / 100
        manner.bare = pane.commands.bare.isChecked()
        for widget in (*pane.views, *pane.grid.prior_views, pane.footer.legend):
            widget.update()
        pane.commands.follow(manner)
