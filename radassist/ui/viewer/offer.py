"""Drafting from an image that the reader has set right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from radassist.drafting.draft import Correction, Draft, Status
from radassist.drafting.gate import MIRROR_NOTICE, Look
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.widgets import Bar, Label
from radassist.workflow.orientation import declined_as
from radassist.workflow.reading import Reading


class DraftOffer(Bar):
    """Never by itself: a reader may turn an image only to look at it."""

    def __init__(self) -> None:
        super().__init__("notice")
        self.label, self.button = Label(wrap=True), QPushButton("Draft as shown  F5")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill(self.label, self.button, stretch=self.label)
        self.corrections: dict[int, Correction] | None = None
        """To draft with, if there is anything new to draft from."""
        self.hide()

    def follow(self, reading: Reading | None, views: list[ImageView]) -> None:
        draft = reading.draft if reading and not reading.signed else None
        self.corrections, advice = None, ""
        if reading and draft and _may_be_set_right(draft):
            on_screen = {v.index: v.scene.framing.correction for v in views if v.scene}
            shown = {n: c for n, c in (draft.corrections | on_screen).items() if c != Correction()}
            advice = _advice(draft)
            if shown != draft.corrections:
                self.corrections = None if reading.drafting else shown
                advice = "The model has not seen the image as it is shown now."
        self.label.setText(advice)
        self.button.setEnabled(self.corrections is not None)
        self.setVisible(bool(advice))


def _may_be_set_right(draft: Draft) -> bool:
    doubted = draft.status is Status.DECLINED or draft.forced or MIRROR_NOTICE in draft.notices
    return doubted or bool(draft.corrections)


def _advice(draft: Draft) -> str:
    if declined_as(draft, Look.SIDEWAYS, Look.UPSIDE_DOWN):
        return "Rotate the image until it is upright, then draft it."
    return "Invert the image, then draft it." if declined_as(draft, Look.NEGATIVE) else ""
