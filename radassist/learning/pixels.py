"""The pixels of a data set's images."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from radassist.drafting.preprocessing import squash
from radassist.learning.example import Example


def read_pixels(example: Example, size: int) -> NDArray[np.uint8]:
    with Image.open(example.path) as image:
        return squash(np.asarray(image.convert("L")), size)


def stored_size(example: Example) -> int:
    with Image.open(example.path) as image:
        return max(image.size)
