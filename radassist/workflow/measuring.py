"""Lengths and the cardiothoracic ratio. Points are fractions of the stored image."""

import math
from dataclasses import dataclass

from radassist.imaging.radiograph import Radiograph, SpacingSource

Point = tuple[float, float]

SOURCES = {SpacingSource.DETECTOR: "at the detector", SpacingSource.CALIBRATED: "calibrated"}


@dataclass
class Ruler:
    radiograph: Radiograph
    points: list[Point]

    @property
    def label(self) -> str:
        """Says which spacing it used: anatomy is smaller than its shadow on the detector."""
        (x0, y0), (x1, y1) = self.points
        rows, columns = self.radiograph.shape
        across, down = (x1 - x0) * columns, (y1 - y0) * rows
        spacing = self.radiograph.spacing
        if spacing is None:
            return f"{math.hypot(across, down * self.radiograph.aspect):.0f} pixels"
        length = math.hypot(across * spacing.column_mm, down * spacing.row_mm)
        return f"{length:.1f} mm ({SOURCES[spacing.source]})"


@dataclass
class CardiothoracicRatio:
    """Two pairs of points, on the borders of the heart and of the chest, in either order.

    Only the transverse distance counts, since the heart's two borders lie at different heights.
    """

    points: list[Point]
    axis: int
    """Of the stored image, along which the patient's width runs: 0 for x, 1 for y."""

    @property
    def ratio(self) -> float | None:
        """None until both widths are drawn."""
        along = [point[self.axis] for point in self.points]
        widths = [abs(end - start) for start, end in zip(along[::2], along[1::2], strict=True)]
        return min(widths) / max(widths) if len(widths) == 2 and min(widths) else None

    @property
    def label(self) -> str:
        return f"CTR {self.ratio:.2f}" if self.ratio else ""

    def sentence(self, *, anteroposterior: bool, when: str = "") -> str:
        """`when` dates a measurement on an earlier study."""
        caveat = " (AP view, which magnifies the heart)" if anteroposterior else ""
        value = f"was {self.ratio:.2f} on {when}" if when else f"is {self.ratio:.2f}"
        return f"The cardiothoracic ratio {value}{caveat}."


Measurement = Ruler | CardiothoracicRatio
