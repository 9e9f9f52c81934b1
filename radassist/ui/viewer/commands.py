"""The viewer's menu entries, keys and toolbar."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QMenu, QSlider, QToolBar, QToolButton

from radassist.drafting.draft import Correction
from radassist.locations import shipped
from radassist.records.settings import Overlay
from radassist.ui.viewer.framing import Framing
from radassist.ui.viewer.holding import HeldKey
from radassist.ui.viewer.scene import Manner, Scene
from radassist.ui.viewer.tools import Tool
from radassist.workflow import orientation
from radassist.workflow.windowing import Preset

if TYPE_CHECKING:
    from radassist.ui.viewer.pane import ViewerPane

ZOOM_STEP = 1.25
PAN_STEP = 80
ARROWS = {"Left": (1, 0), "Right": (-1, 0), "Up": (0, 1), "Down": (0, -1)}
Do = Callable[[], object]


class Commands(QToolBar):
    """Plain keys work only with the focus in the viewer, so that they never take a typed letter."""

    def __init__(self, pane: "ViewerPane") -> None:
        super().__init__()
        self._pane = pane
        self.setObjectName("viewerTools")
        self.setIconSize(QSize(18, 18))
        self._add("&Go to the images", "F6", pane.grid.setFocus, everywhere=True)
        for add_group in (self._windows, self._turns, self._moves, self._tools, self._overlays):
            self._separate()
            add_group()
        self._separate()
        self._priors()
        for button in self.findChildren(QToolButton):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def follow(self, manner: Manner) -> None:
        pane, comparison = self._pane, self._pane.comparison
        for tool, action in self.tools.items():
            action.setChecked(tool is manner.tool)
        self.outline.setChecked(manner.overlay is Overlay.OUTLINE)
        self.enlarge.setChecked(pane.grid.enlarged)
        self.draft.setEnabled(pane.offer.corrections is not None)
        earlier, shown = (comparison.earlier, bool(comparison.prior)) if comparison else ([], False)
        self.prior.setEnabled(bool(earlier))
        self.prior.setChecked(shown)
        self.older.setEnabled(len(earlier) > 1)
        self.cite.setEnabled(shown)

    def _windows(self) -> None:
        presets = self._submenu("&Window")
        for key, preset in enumerate((None, *Preset)):
            name = preset.name.capitalize() if preset else "Default"
            do = partial(self._pane.adjust, partial(Scene.set_window, preset=preset))
            self._add(f"{name} window", str(key), do, menu=presets)
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setIcon(QIcon(_picture("window")))
        button.setToolTip("Window presets (0 to 3). Drag with the left button to window.")
        button.setAccessibleName("Window presets")
        button.setMenu(presets)
        self.addWidget(button)
        self._add("&Invert", "I", self._correcting(orientation.invert), "invert")

    def _turns(self) -> None:
        menu = self._submenu("&Turn")
        for text, key, change in (
            ("Rotate left", "L", partial(orientation.turn, quarters=-1)),
            ("Rotate right", "R", partial(orientation.turn, quarters=1)),
            ("Flip horizontally", "H", orientation.flip_horizontally),
            ("Flip vertically", "V", orientation.flip_vertically),
        ):
            self._add(text, key, self._correcting(change), text.lower().replace(" ", "-"), menu)
        self.draft = self._add("&Draft as shown", "F5", self._pane.draft_as_shown, everywhere=True)

    def _moves(self) -> None:
        pane, menu = self._pane, self._submenu("&Zoom and pan")
        for text, key, factor in (("Zoom in", "+", ZOOM_STEP), ("Zoom out", "-", 1 / ZOOM_STEP)):
            self._add(text, key, self._framing(partial(_zoomed, factor)), menu=menu, repeats=True)
        self._add("Fit to the view", "=", self._framing(Framing.fitted), "fit", menu)
        actual = self._framing(lambda framing: replace(framing, zoom=1))
        self._add("Actual pixels, 1:1", "A", actual, "actual-pixels", menu)
        for arrow, towards in ARROWS.items():
            pan = self._framing(partial(_panned, QPointF(*towards) * PAN_STEP))
            self._add(f"Look {arrow.lower()}", f"Shift+{arrow}", pan, menu=menu, repeats=True)
        self._add("&Reset the image", "Space", partial(pane.adjust, Scene.reset), "reset")
        self.enlarge = self._add("&Enlarge the image", "E", pane.grid.toggle_enlarged, "enlarge")
        self.enlarge.setCheckable(True)
        self._add("&Next image", "Right", partial(pane.grid.step, 1))
        self._add("Previous image", "Left", partial(pane.grid.step, -1))

    def _tools(self) -> None:
        pane, self.tools = self._pane, {}
        for tool, text, key in (
            (Tool.RULER, "R&uler", "M"),
            (Tool.RATIO, "&Cardiothoracic ratio", "C"),
            (Tool.BOX, "Draw or move the finding's &box", "B"),
        ):
            self.tools[tool] = self._add(text, key, partial(pane.take, tool), tool.name.lower())
            self.tools[tool].setCheckable(True)
        insert = "Insert the &measurement"
        self._add(insert, "F9", pane.insert_measurement, "insert", everywhere=True)
        self._add("Delete the measurement or box", "Del", pane.delete_mark)

    def _overlays(self) -> None:
        pane = self._pane
        text = "&Outline, not heatmap"
        self.outline = self._add(text, "O", lambda: pane.overlays.toggle_outline(), "outline")
        self.outline.setCheckable(True)
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setRange(10, 100)
        self.opacity.setSingleStep(10)
        self.opacity.setFixedWidth(76)
        self.opacity.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.opacity.setToolTip("Opacity ([ and ])")
        self.opacity.setAccessibleName("Opacity")
        self.addWidget(self.opacity)
        step = QSlider.SliderAction
        for text, key, action in (
            ("Fainter heatmap", "[", step.SliderSingleStepSub),
            ("Stronger heatmap", "]", step.SliderSingleStepAdd),
        ):
            self._add(text, key, partial(self.opacity.triggerAction, action))
        self.bare = QAction("&Hide every overlay\tHold F8", pane, checkable=True)
        pane.addAction(self.bare)
        HeldKey(Qt.Key.Key_F8, pane, self.bare.setChecked)
        self._add("Drop the tool or the heatmap", "Esc", pane.escape, everywhere=True)
        self._add("&Abnormality graph", "F4", pane.graph.toggle, everywhere=True).setCheckable(True)

    def _priors(self) -> None:
        pane = self._pane
        self.prior = self._add("Show the &prior", "P", pane.toggle_prior, "prior")
        self.prior.setCheckable(True)
        # Qt disables an icon by turning it grey, which it is already.
        icon = self.prior.icon()
        icon.addFile(_picture("prior-disabled"), mode=QIcon.Mode.Disabled)
        self.prior.setIcon(icon)
        self.older = self._add("O&lder prior", "Shift+P", pane.step_prior)
        self.cite = self._add("Cite the prior", "F7", pane.cite_prior, everywhere=True)

    def _add(
        self,
        text: str,
        key: str,
        do: Do,
        icon: str = "",
        menu: QMenu | None = None,
        *,
        everywhere: bool = False,
        repeats: bool = False,
    ) -> QAction:
        action = QAction(text, self._pane)
        action.setShortcut(QKeySequence(key))
        action.setAutoRepeat(repeats)
        action.triggered.connect(lambda: self._pane.perform(do))
        (menu or self._pane).addAction(action)
        if not everywhere:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self._pane.grid.addAction(action)
        if icon:
            action.setIcon(QIcon(_picture(icon)))
            action.setIconVisibleInMenu(False)
            action.setToolTip(f"{text.replace('&', '')} ({key})")
            self.addAction(action)
        return action

    def _submenu(self, title: str) -> QMenu:
        menu = QMenu(title, self._pane)
        self._pane.addAction(menu.menuAction())
        return menu

    def _separate(self) -> None:
        self._pane.addAction("").setSeparator(True)
        if self.actions():
            self.addSeparator()

    def _correcting(self, change: Callable[[Correction], Correction]) -> Do:
        return self._framing(
            lambda framing: replace(framing, correction=change(framing.correction))
        )

    def _framing(self, change: Callable[[Framing], Framing]) -> Do:
        def reframe(scene: Scene) -> None:
            scene.framing = change(scene.framing)

        return partial(self._pane.adjust, reframe)


def _picture(name: str) -> str:
    return str(shipped("resources") / "viewer" / f"{name}.svg")


def _zoomed(factor: float, framing: Framing) -> Framing:
    return framing.zoomed(factor, QPointF(*framing.size) / 2)


def _panned(step: QPointF, framing: Framing) -> Framing:
    return framing.panned(QPointF(), step)
