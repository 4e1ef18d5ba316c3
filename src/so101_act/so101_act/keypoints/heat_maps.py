"""The keypoints in a backbone's output: for each cell a score, a shift and a direction."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp, softmax

from so101_act.positions import Floats
from so101_core.frames import Array

STRIDE = 8  # pixels to a cell, as the backbone leaves them
FIRST_CELL = 1.5  # the pixel on which the first cell is centred
CHANNELS = 5  # for each keypoint: its score, its shift in cells, and a cosine and a sine
THING = 0  # the first keypoint; the second is its destination
_AROUND = 1.5 * STRIDE  # pixels from the best cell, within which the others have a say


class Sightings(NamedTuple):
    """Of one keypoint, with a row for each picture."""

    pixels: Array
    """NaN if it is not in the picture."""
    turns: Array
    """The cosine and sine of its yaw from the camera's, times its number of like sides."""


@cache
def cell_pixels(grid: tuple[int, int]) -> Floats:
    """The x and y on which each cell is centred."""
    return STRIDE * np.indices(grid, np.float32)[::-1].reshape(2, -1).T + FIRST_CELL


def shares(pixels: Floats, grid: tuple[int, int]) -> Floats:
    """For each x and y, its shares among the four nearest cells; none for NaN."""
    cells = np.clip((pixels - FIRST_CELL) / STRIDE, 0, np.subtract(grid[::-1], 1))
    across, down = (
        np.fmax(0, 1 - np.abs(np.arange(n) - cells[:, [axis]])) for axis, n in enumerate(grid[::-1])
    )
    return np.asarray(down[..., None] * across[:, None], np.float32).reshape(len(pixels), -1)


def read(maps: Floats, keypoint: int, grid: tuple[int, int], may_lack: bool) -> Sightings:
    """`maps` are by picture, cell and channel. A score of 0 stands for "not in the picture"."""
    own, cells = maps[..., keypoint * CHANNELS :][..., :CHANNELS], cell_pixels(grid)
    scores = own[..., 0]
    near = np.linalg.norm(cells - cells[scores.argmax(axis=1), None], axis=2) < _AROUND
    weights = softmax(np.where(near, scores, -np.inf), axis=1)[..., None]
    pixels = (weights * (cells + STRIDE * own[..., 1:3])).sum(axis=1, dtype=float)
    if may_lack:
        pixels[expit(logsumexp(scores, axis=1)) < 0.5] = np.nan
    return Sightings(pixels, (weights * own[..., 3:]).sum(axis=1, dtype=float))
