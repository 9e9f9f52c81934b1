import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from radassist.imaging.pipeline import Window, WindowFunction, apply_window, mask_to_bits_stored
from radassist.imaging.presentation import Presentation
from radassist.imaging.radiograph import index_values

windows = st.builds(Window, st.floats(-7e4, 7e4), st.floats(0, 1e5).map(lambda w: round(w, 3)))


@given(arrays(np.uint16, 8), st.integers(1, 16), st.integers(0, 15), st.booleans())
def test_masking_agrees_with_arithmetic(cells, bits, shift, signed):
    shift = min(shift, 16 - bits)
    expected = [int(cell) // 2**shift % 2**bits for cell in cells]
    if signed:
        expected = [value - 2**bits * (value >= 2 ** (bits - 1)) for value in expected]
    assert mask_to_bits_stored(cells, bits, bits - 1 + shift, signed=signed).tolist() == expected


@pytest.mark.parametrize(
    ("function", "window", "values", "levels"),
    [
        ("LINEAR", Window(2048, 4096), [0, 1365, 4095], [0, 1 / 3, 1]),
        ("LINEAR", Window(2048, 1), [2047, 2048], [0, 1]),
        ("LINEAR", Window(0, 100), [-50, -17, 49], [0, 1 / 3, 1]),
        ("LINEAR_EXACT", Window(0, 100), [-50, 0, 49], [0, 0.5, 0.99]),
        ("SIGMOID", Window(0, 100), [-1e9, 0, 25], [0, 0.5, 1 / (1 + np.exp(-1))]),
    ],
)
def test_window_functions_follow_the_standard(function, window, values, levels):
    shown = apply_window(np.array(values, float), window, WindowFunction(function))
    assert shown == pytest.approx(levels)


@given(windows, st.sampled_from(WindowFunction))
def test_greys_keep_their_order_and_inversion_mirrors_them(window, function):
    values = np.linspace(-7e4, 7e4, 500)
    greys = Presentation(function=function).grey_levels(values, window).astype(int)
    inverted = Presentation(function=function, inverted=True).grey_levels(values, window)
    assert (np.diff(greys) >= 0).all()
    assert abs(greys + inverted - 255).max() <= 1


@given(arrays(st.sampled_from(["u1", "i1", "u2", "i2"]), (3, 4)))
def test_indexing_keeps_the_full_bit_depth(pixels):
    stored, values = index_values(pixels)
    assert stored.dtype == np.uint16
    assert (values[stored] == pixels).all()
