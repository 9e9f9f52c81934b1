"""Pictures of the signed findings, each with the model's heatmap or the reader's box."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from radassist.drafting.draft import FULL_SCALE, Correction, Finding, Heatmap, View
from radassist.exchange.colour_scale import heat_colours
from radassist.exchange.document import ReportDocument, ReportStatus
from radassist.exchange.formats.findings import StatedFinding, stated_findings
from radassist.imaging.radiograph import load_radiograph
from radassist.language.tags import TAGS, State
from radassist.records.entries import DrawnBox

SIZE = 1024
SMOOTH_SIZE = 256
CAPTION_HEIGHT = 104
MARGIN = 16
BOX_COLOUR = (80, 220, 255)


@dataclass(frozen=True)
class KeyImage:
    image: int
    """An index into the study's images."""
    title: str
    heatmap: Heatmap | None = None
    box: DrawnBox | None = None

    @property
    def explanation(self) -> str:
        if self.box:
            return "Box drawn by the reader"
        return "Model attention, not an outline" if self.heatmap else ""


def choose_key_images(document: ReportDocument) -> list[KeyImage]:
    """One for each signed finding that has been located. With none, the plain frontal image."""
    if document.status is ReportStatus.RETRACTED:
        return []
    signed = document.history.report
    raised = {finding.tag: finding for finding in signed.draft.findings} if signed.draft else {}
    chosen = []
    for stated in stated_findings(document):
        title = ", ".join(filter(None, [TAGS[stated.tag].label, stated.side]))
        if box := signed.boxes.get(stated.tag):
            chosen.append(KeyImage(box.image, title, box=box))
        elif (finding := raised.get(stated.tag)) and _supports(finding, stated):
            chosen.append(KeyImage(finding.heatmap.image, title, heatmap=finding.heatmap))
    views = signed.draft.views if signed.draft else ()
    frontal = views.index(View.FRONTAL) if View.FRONTAL in views else 0
    return chosen or [KeyImage(frontal, f"Image {frontal + 1} of {len(document.study.images)}")]


def draw_key_image(document: ReportDocument, key: KeyImage) -> Image.Image:
    """The way up that the reader set. The caption is burnt in, so it cannot be parted from it."""
    draft = document.history.report.draft
    correction = (draft.corrections.get(key.image) if draft else None) or Correction()
    greys = load_radiograph(document.study.images[key.image]).display()
    picture = Image.fromarray(~greys if correction.inverted else greys)
    scale = SIZE / max(picture.size)
    width, height = (max(1, round(length * scale)) for length in picture.size)
    picture = picture.resize((width, height), reducing_gap=2).convert("RGB")
    if key.heatmap:
        levels = Image.fromarray(key.heatmap.levels).resize((SMOOTH_SIZE,) * 2)
        heat = Image.fromarray(heat_colours(np.asarray(levels))).resize(picture.size)
        picture.paste(heat, mask=heat)
    if key.box:
        x, y, across, down = key.box.box
        corners = (x * width, y * height, (x + across) * width, (y + down) * height)
        ImageDraw.Draw(picture).rectangle(corners, outline=BOX_COLOUR, width=4)
    upright = Image.fromarray(replace(correction, inverted=False).apply(np.asarray(picture)))

    note = " | ".join(filter(None, [key.explanation, "Reduced, not for diagnosis"]))
    canvas = draw_card(key.title, note, above=upright.height)
    canvas.paste(upright, ((SIZE - upright.width) // 2, 0))
    if key.heatmap:
        _draw_legend(canvas, upright.height + MARGIN)
    return canvas


def draw_card(title: str, note: str, *, above: int = 0) -> Image.Image:
    """A caption, under that many rows of black."""
    canvas = Image.new("RGB", (SIZE, above + CAPTION_HEIGHT))
    pen = ImageDraw.Draw(canvas)
    pen.text((MARGIN, above + 12), title, "white", ImageFont.load_default(36))
    pen.text((MARGIN, above + 60), note, "silver", ImageFont.load_default(28))
    return canvas


def _draw_legend(canvas: Image.Image, top: int) -> None:
    width, height, right = 160, 28, SIZE - MARGIN
    ramp = Image.fromarray(heat_colours(np.tile(np.linspace(0, 1, width), (height, 1))))
    pen, font = ImageDraw.Draw(canvas), ImageFont.load_default(28)
    pen.rectangle((right - width, top, right - 1, top + height - 1), "gray")
    canvas.paste(ramp, (right - width, top), ramp)
    pen.text((right - width, top + 44), "even", "silver", font)
    pen.text((right, top + 44), f"{FULL_SCALE}x", "silver", font, anchor="ra")


def _supports(finding: Finding, stated: StatedFinding) -> bool:
    """Where the model missed a finding, or put it on the other side, its heatmap would mislead."""
    same_side = None in (finding.side, stated.side) or finding.side is stated.side
    return finding.state in (State.PRESENT, State.UNSURE) and same_side
