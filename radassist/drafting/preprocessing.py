"""What the encoder is given, in training and in the app."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def squash(display: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """Resize the image that the reader sees to a square, without cropping.

    A position in the result is therefore the same fraction of the stored image.
    """
    image = Image.fromarray(display)
    return np.asarray(image.resize((size, size), Image.Resampling.LANCZOS, reducing_gap=2.0))
