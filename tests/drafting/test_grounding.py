import itertools

import numpy as np
import pytest

from radassist.drafting.draft import Correction, Heatmap
from radassist.drafting.grounding import Lungs, find_box, find_peak, find_zone, leading_side
from radassist.language.slots import Zone
from radassist.language.tags import Side

LUNGS = Lungs(midline=0.6, top=0.1, bottom=0.7)


def spot(*cells):
    grid = np.zeros((10, 10), dtype=np.float32)
    for row, column in cells:
        grid[row, column] = 1 / len(cells)
    return grid


def test_the_left_of_the_image_is_the_patients_right():
    assert leading_side(spot((4, 1)), LUNGS) == (Side.RIGHT, 1)
    assert leading_side(spot((4, 8)), LUNGS) == (Side.LEFT, 1)


def test_the_midline_is_the_patients_and_not_the_images():
    assert leading_side(spot((4, 5)), LUNGS)[0] is Side.RIGHT


@pytest.mark.parametrize(("row", "zone"), [(0, Zone.UPPER), (4, Zone.MIDDLE), (6, Zone.LOWER)])
def test_zones_are_thirds_of_the_lungs(row, zone):
    assert find_zone(spot((row, 2)), LUNGS) is zone


def test_spread_attention_names_no_zone():
    assert find_zone(spot((1, 2), (6, 2)), LUNGS) is None


def test_lungs_need_both_masks():
    masks = np.zeros((2, 10, 10), dtype=np.float32)
    masks[0, 2:8, 2:5] = 1
    assert Lungs.of(masks) is None
    masks[1, 2:8, 7:10] = 1
    lungs = Lungs.of(masks)
    assert (lungs.midline, lungs.top, lungs.bottom) == pytest.approx((0.6, 0.2, 0.8), abs=0.02)


def test_peak_and_box_hold_the_strongest_area_only():
    grid = spot((2, 6), (2, 7), (8, 1))
    assert find_peak(grid) == pytest.approx((0.7, 0.25))
    assert find_box(grid) == pytest.approx((0.6, 0.2, 0.2, 0.1))


@pytest.mark.parametrize(("mirrored", "turns"), list(itertools.product([False, True], range(4))))
def test_maps_of_a_corrected_image_lie_over_the_stored_one(mirrored, turns):
    stored, correction = np.arange(9, dtype=np.uint8).reshape(3, 3), Correction(mirrored, turns)
    assert np.array_equal(correction.to_stored(correction.apply(stored)), stored)


def test_quarter_turns_are_clockwise():
    assert Correction(quarter_turns=1).apply(np.array([[1, 2], [3, 4]])).tolist() == [
        [3, 1],
        [4, 2],
    ]


def test_colour_scale_is_fixed():
    assert Heatmap.of(0, np.full(100, 0.01)).levels.max() == pytest.approx(0, abs=1e-3)
    assert Heatmap.of(0, spot((1, 1))).levels.max() == pytest.approx(1)
