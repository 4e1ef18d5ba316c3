"""Tag patterns, from the code tables of the library that detects them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyapriltags import Detector


class _CodeTable(NamedTuple):
    codes: list[int]
    bit_x: list[int]
    bit_y: list[int]
    total_width: int
    width_at_border: int
    reversed_border: bool


@cache
def _code_table(family: str) -> _CodeTable:
    """A copy, so that the detector and its large decoding table can be freed."""
    detector = Detector(families=family)
    table = detector.tag_families[family].contents
    return _CodeTable(
        codes=table.codes[: table.ncodes],
        bit_x=table.bit_x[: table.nbits],
        bit_y=table.bit_y[: table.nbits],
        total_width=table.total_width,
        width_at_border=table.width_at_border,
        reversed_border=table.reversed_border,
    )


def tag_image(family: str, tag: int) -> NDArray[np.bool_]:
    """The upright tag with its border, a pixel to a cell; True is white."""
    table = _code_table(family)
    if not 0 <= tag < len(table.codes):
        raise ValueError(f"{family} has no id {tag}")
    margin = (table.total_width - table.width_at_border) // 2
    cells = np.zeros((table.total_width, table.total_width), dtype=bool)
    # The detected square is where a white ring meets a black one.
    white = margin if table.reversed_border else margin - 1
    ring = cells[white : table.total_width - white, white : table.total_width - white]
    ring[[0, -1]] = ring[:, [0, -1]] = True
    for bit, (x, y) in enumerate(zip(table.bit_x[::-1], table.bit_y[::-1], strict=True)):
        cells[margin + y, margin + x] = table.codes[tag] >> bit & 1
    return cells
