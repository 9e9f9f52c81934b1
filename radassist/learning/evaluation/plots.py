"""ROC curves, calibration, and heatmaps beside the radiologists' boxes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from radassist.language.tags import TAGS
from radassist.learning.evaluation.outcomes import Outcome
from radassist.learning.evaluation.tallies import Tallies
from radassist.learning.metrics import MIN_POSITIVES
from radassist.learning.pixels import read_pixels

COLUMNS = 6


def plot_curves(collections: Mapping[str, Tallies], folder: Path) -> None:
    """The dotted diagonal is a blind guess on the ROC page, and perfect on the other."""
    roc, calibration = (Figure(figsize=(16, 8.5), layout="constrained") for _ in range(2))
    for n, tag in enumerate(TAGS.values()):
        pair = [page.add_subplot(3, COLUMNS, n + 1, title=tag.label) for page in (roc, calibration)]
        for colour, (name, tallies) in enumerate(collections.items()):
            known = ~np.isnan(tallies.label[:, n])
            truth, scores = tallies.label[known, n] == 1, tallies.probability[known, n]
            if MIN_POSITIVES <= truth.sum() < len(truth):
                style = {"label": f"{name}, {truth.sum()} positive", "color": f"C{colour}"}
                pair[0].plot(*roc_curve(truth, scores)[:2], **style)  # type: ignore[arg-type]
                observed, said = calibration_curve(truth, scores, n_bins=8, strategy="quantile")
                pair[1].plot(said, observed, marker="o", **style)  # type: ignore[arg-type]
        for axes in pair:
            if axes.lines:
                axes.legend(loc="lower right", fontsize="small")
            axes.plot([0, 1], [0, 1], ":", color="grey")
    for page, name, across, up in (
        (roc, "roc", "False positive rate", "True positive rate"),
        (calibration, "calibration", "Predicted probability", "Share labelled positive"),
    ):
        page.supxlabel(across)
        page.supylabel(up)
        page.savefig(folder / f"{name}.png")


def plot_heatmaps(outcomes: Sequence[Outcome], folder: Path) -> None:
    """An even sample of the boxes, not the best ones."""
    boxed = sorted(((t, o) for o in outcomes for t in dict(o.example.boxes)), key=lambda b: b[0])
    if not boxed:
        return
    page = Figure(figsize=(16, 11.5), layout="constrained")
    for place, n in enumerate(np.unique(np.linspace(0, len(boxed) - 1, 4 * COLUMNS, dtype=int))):
        tag, outcome = boxed[n]
        finding, whole = outcome.finding(tag), (0.0, 1.0, 1.0, 0.0)
        axes = page.add_subplot(4, COLUMNS, place + 1, title=f"{tag}: {finding.state}")
        axes.imshow(read_pixels(outcome.example, 320), cmap="gray", extent=whole)
        levels = finding.heatmap.levels
        axes.imshow(levels, "plasma", vmin=0, vmax=1, alpha=0.7 * levels, extent=whole)
        for x, y, width, height in (box for name, box in outcome.example.boxes if name == tag):
            axes.add_patch(Rectangle((x, y), width, height, fill=False, color="cyan"))
        axes.plot(*finding.peak, "w+")
        axes.set_axis_off()
    page.savefig(folder / "heatmaps.png")
