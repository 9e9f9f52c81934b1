"""Windows that the reader chooses. A radiograph has no absolute units, so all are relative."""

from enum import Enum

import numpy as np

from radassist.imaging.radiograph import Radiograph, Window
from radassist.workflow.image_cache import LoadedImage

MARGIN = 0.15
"""The share of each edge that presets ignore: it holds air, labels and the collimator."""
MOST_WIDTH_CHANGE = 4096


class Preset(Enum):
    """The percentiles of density, in the middle of the image, that run from black to white."""

    LUNG = (0.2, 70.0)
    MEDIASTINUM = (40.0, 99.8)
    BONE = (12.0, 96.0)


def preset_window(image: LoadedImage, preset: Preset, *, inverted: bool) -> Window:
    """`inverted` says that the image is a negative, in which dense tissue is dark."""
    radiograph, small = image.radiograph, image.levels[-1]
    rows, columns = (int(MARGIN * side) for side in small.shape)
    middle = small[rows : len(small) - rows, columns : small.shape[1] - columns]
    unshuttered = middle[middle < len(radiograph.modality_values)]
    if not unshuttered.size:
        return radiograph.default_window
    percentiles = np.array(preset.value)
    if _rises(radiograph) == inverted:
        percentiles = 100 - percentiles[::-1]
    low, high = np.percentile(radiograph.modality_values[unshuttered], percentiles).tolist()
    return Window((low + high) / 2, high - low) if high > low else radiograph.default_window


def adjust_window(
    radiograph: Radiograph, window: Window, wider: float, darker: float, *, inverted: bool
) -> Window:
    """`wider` is in doublings and `darker` in widths, so a drag feels alike at any bit depth."""
    usual = radiograph.default_window.width
    width = min(max(window.width * 2**wider, usual / MOST_WIDTH_CHANGE), usual * MOST_WIDTH_CHANGE)
    towards_white = -1 if _rises(radiograph) == inverted else 1
    return Window(window.centre + towards_white * darker * width, width)


def _rises(radiograph: Radiograph) -> bool:
    """Whether higher values are shown brighter."""
    window = radiograph.default_window
    ends = window.centre + np.array([-1.0, 1.0]) * (window.width + 1)
    low, high = radiograph.presentation.grey_levels(ends, window)
    return bool(high >= low)
