"""Tag patterns, from the code tables of the library that detects them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from pyapriltags import Detector


@cache
def _library(family: str) -> Detector:
    return Detector(families=family)


def tag_image(family: str, tag: int) -> NDArray[np.bool_]:
    """The upright tag with its border, a pixel to a cell; True is white."""
    table = _library(family).tag_families[family].contents
    if not 0 <= tag < table.ncodes:
        raise ValueError(f"{family} has no id {tag}")
    margin = (table.total_width - table.width_at_border) // 2
    cells = np.zeros((table.total_width, table.total_width), dtype=bool)
    # The detected square is where a white ring meets a black one.
    white = margin if table.reversed_border else margin - 1
    ring = cells[white : table.total_width - white, white : table.total_width - white]
    ring[[0, -1]] = ring[:, [0, -1]] = True
    for bit in range(table.nbits):
        value = table.codes[tag] >> (table.nbits - 1 - bit) & 1
        cells[margin + table.bit_y[bit], margin + table.bit_x[bit]] = value
    return cells
