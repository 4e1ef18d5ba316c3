"""A dark square in a picture of a plane, found by its edges alone.

Only the ratio of the shades on the two sides of an edge counts. So the table may have any colour,
and light, shadow and sheen may change along the outline. Lengths are in the picture's cells.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array

Picture = cv2.typing.MatLike

LEAST_CONTRAST = 1.25
"""How many times brighter the outside of an edge must be than the inside."""
SIDES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], dtype=float)  # outward normals

_AMPLE_CONTRAST = 2.0  # times; more earns no higher score, so one strong edge is no square
_BLACK = 6.0  # levels that are added, so that noise in the black is no contrast
_PROBES = np.arange(-4, 4.01, 0.5)
_SPACING = 2  # cells between probes, since neighbours share their blur


def logarithm(view: Picture) -> Picture:
    return cv2.log(np.asarray(view, np.float32) + _BLACK)


def square_scores(logs: Picture, seen: Picture, half: int, gap: int) -> Array:
    """For an upright square centred on each cell: the share of its outline that looks right.

    Shades are compared `gap` cells inside and outside. `seen` is 1 where the picture counts.
    """
    scores = np.zeros(logs.shape, np.float32)
    for turned in (False, True):
        shades, valid, sums = (a.T if turned else a for a in (logs, seen, scores))
        rise = np.zeros(shades.shape, np.float32)
        rise[gap:-gap] = shades[2 * gap :] - shades[: -2 * gap]
        rise[gap:-gap] *= valid[2 * gap :] * valid[: -2 * gap]
        most = float(np.log(_AMPLE_CONTRAST))
        along = cv2.blur(rise.clip(-most, most), (2 * half + 1, 1), borderType=cv2.BORDER_CONSTANT)
        sums[half:-half] += (along[2 * half :] - along[: -2 * half]) / (4 * most)
    return np.asarray(scores)


@dataclass(frozen=True)
class Outline:
    """What lies across points of a square's outline, a row each, side after side."""

    local: Array
    """The points, from the square's centre and along its own axes."""
    normals: Array
    is_edge: NDArray[np.bool_]
    misses: Array
    """How far out the edge lies."""
    inside: Array
    outside: Array
    """The shades on either side."""


def probe_outline(
    view: Picture, seen: Picture, place: Array, half: float, spread: float = 1.0
) -> Outline:
    """`place` is the 2 x 3 matrix that takes the square's own coordinates to the picture's.

    An edge is looked for within four cells, times `spread`.
    """
    run = np.arange(-half + 4, half - 3.9, _SPACING)
    normals = np.repeat(SIDES, len(run), axis=0)
    local = half * normals + np.tile(run, 4)[:, None] * normals[:, ::-1]
    probes = (local[:, None] + spread * _PROBES[:, None] * normals[:, None]) @ place[
        :, :2
    ].T + place[:, 2]
    x, y = probes.astype(np.float32).transpose(2, 0, 1)
    shades = cv2.remap(np.asarray(view, np.float32), x, y, cv2.INTER_LINEAR) + _BLACK
    inside, outside = shades[:, :3].mean(axis=1), shades[:, -3:].mean(axis=1)
    visible = cv2.remap(seen, x, y, cv2.INTER_NEAREST).all(axis=1)
    rise = np.maximum(np.diff(shades, axis=1), 0) ** 2 + 1e-9
    misses = spread * rise @ ((_PROBES[1:] + _PROBES[:-1]) / 2) / rise.sum(axis=1)
    return Outline(
        local, normals, visible & (outside > LEAST_CONTRAST * inside), misses, inside, outside
    )
