"""The one colour scale for heatmaps, on the screen and in key images."""

import numpy as np
from numpy.typing import NDArray

# Red, green, blue and opacity at even steps. Lightness only rises, so the order of the levels
# does not depend on telling hues apart.
STOPS = np.array(
    [
        (70, 50, 170, 0),
        (130, 50, 175, 70),
        (215, 85, 110, 110),
        (250, 155, 55, 135),
        (250, 235, 70, 150),
    ]
)


def heat_colours(levels: NDArray[np.floating]) -> NDArray[np.uint8]:
    """RGBA for each of a heatmap's levels."""
    steps = np.linspace(0, 1, len(STOPS))
    return np.dstack([np.interp(levels, steps, channel) for channel in STOPS.T]).astype(np.uint8)
