"""Where the plate lies in the wrist camera, from those of its edges that the jaws leave in view."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.frames import Array, apply, inverse
from so101_core.ports import Frame, Image, Lens
from so101_perception.intrinsics.rectify import check_size, map_of_plane
from so101_perception.objects.dark_square import (
    SIDES,
    Picture,
    logarithm,
    probe_outline,
    square_scores,
)
from so101_perception.tags.detector import grey_of
from so101_perception.tags.pnp import project

_CELL = 0.001  # m; finer than the error that placing by sight leaves
_SEARCH = 30  # cells
_BAND = 3  # cells on each side of an edge, which is wider than its blur
_LEAST_EDGE = 15
"""Cells of edge, in each of the two directions, without which the plate is not believed."""
_FROM_THE_GUESS = 3e-5  # what a square cell of shift costs, as a share of the outline
_FAINT = 0.6  # An edge with less of the strongest ones' contrast is a shadow's, or the table's.
_NOISE = 1.5  # cells; an edge's points share their errors, so this is more than each one's own
_DOUBT = np.array([15, 15, math.radians(2), 0.03])  # x, y, yaw, scale


@dataclass(frozen=True)
class Blinds:
    """What the camera cannot see past: convex things that it carries, by their corners in it."""

    hulls: Sequence[Array]

    def mask(self, lens: Lens) -> Image:
        """1 where the rectified picture is free."""
        free = np.ones((lens.height, lens.width), np.uint8)
        for hull in self.hulls:
            if hull[:, 2].min() > 0.005:
                pixels = np.rint(project(lens.rectified, hull)).astype(np.int32)
                cv2.fillConvexPoly(free, cv2.convexHull(pixels), (0,))
        return free


def edges_in_view(camera_from_plate: Array, size: float, lens: Lens, free: Image) -> float:
    """Metres of the plate's outline that would show, in whichever direction has less."""
    run = np.linspace(-0.5, 0.5, 21)[:, None]
    outline = size * (SIDES[:, None] / 2 + run * SIDES[:, None, ::-1])
    points = apply(camera_from_plate, np.pad(outline, ((0, 0), (0, 0), (0, 1))))
    x, y = np.rint(project(lens.rectified, points)).astype(int).transpose(2, 0, 1)
    margin = lens.height // 12
    inside = (np.minimum(x, y) > margin) & (x < lens.width - margin) & (y < lens.height - margin)
    seen = inside & (points[..., 2] > 0) & (free[y * inside, x * inside] > 0)
    return float(size * seen.mean(axis=1).reshape(2, 2).sum(axis=0).min())


def find_plate(frame: Frame, camera_from_plate: Array, size: float, free: Image) -> Array | None:
    """The centre of the plate's top in the camera, if it is within 30 mm of that guess."""
    check_size(frame.rgb, frame.lens)
    half = size / _CELL / 2
    reach = round(half) + _SEARCH + 2 * _BAND
    corner = np.array([-reach * _CELL, -reach * _CELL, 0])
    maps = map_of_plane(frame.lens, camera_from_plate, corner, _CELL, 2 * reach + 1)
    view = cv2.GaussianBlur(cv2.remap(grey_of(frame.rgb), *maps, cv2.INTER_LINEAR), (0, 0), 0.7)
    cells = np.dstack([*np.meshgrid(*[np.arange(-reach, reach + 1.0)] * 2), np.zeros(view.shape)])
    pixels = project(frame.lens.rectified, apply(camera_from_plate, cells * _CELL))
    x, y = pixels.astype(np.float32).transpose(2, 0, 1)
    seen = cv2.erode(cv2.remap(free, x, y, cv2.INTER_NEAREST), np.ones((3, 3), np.uint8))
    if seen.sum() < half**2 / 2:
        return None
    eye = inverse(camera_from_plate)[:3, 3]
    fit = np.append(_best_shift(view, seen, half), [0, 0])
    for _ in range(4):
        rows, misses, normals = _edge_misses(view, seen, fit, half, eye[:2] / _CELL, reach)
        weights = 1 / (_NOISE * np.sqrt(1 + (misses - np.median(misses)) ** 2))
        if 2 * np.abs(normals).sum(axis=0).min() < _LEAST_EDGE:
            return None
        fit += np.linalg.lstsq(
            np.vstack([rows * weights[:, None], np.diag(1 / _DOUBT)]),
            np.append(misses * weights, -fit / _DOUBT),
            rcond=None,
        )[0]
    if np.median(np.abs(misses)) > 1:
        return None
    # A plate that looks too large is nearer than was guessed.
    return apply(camera_from_plate, (*(fit[:2] * _CELL), eye[2] * fit[3] / (1 + fit[3])))


def _best_shift(view: Picture, seen: Picture, half: float) -> Array:
    scores = square_scores(logarithm(view), seen.astype(np.float32), round(half), _BAND - 1)
    shifts, middle = np.arange(-_SEARCH, _SEARCH + 1), len(scores) // 2
    scores = scores[np.ix_(middle + shifts, middle + shifts)]
    scores -= _FROM_THE_GUESS * (shifts**2 + shifts[:, None] ** 2)
    row, column = np.unravel_index(np.argmax(scores), scores.shape)
    return np.array([shifts[column], shifts[row]], float)


def _edge_misses(
    view: Picture, seen: Picture, fit: Array, half: float, nadir: Array, reach: int
) -> tuple[Array, Array, Array]:
    """For each visible point of the outline: its derivatives, its miss, and its side's normal."""
    turn = (1 + fit[3]) * np.array([[1, -fit[2]], [fit[2], 1]])
    centre = fit[:2] + fit[3] * (fit[:2] - nadir)
    outline = probe_outline(view, seen, np.column_stack([turn, centre + reach]), half)
    if not outline.is_edge.any():
        return np.zeros((0, 4)), np.zeros(1), np.zeros((0, 2))
    contrast = np.log(outline.outside / outline.inside)
    good = outline.is_edge & (contrast > _FAINT * np.percentile(contrast[outline.is_edge], 75))
    local, normals = outline.local[good], outline.normals[good]
    ways = local[:, ::-1] * (-1, 1), local + centre - nadir
    along = [np.sum(normals * way, axis=1) for way in ways]
    return np.column_stack([normals, *along]), outline.misses[good], normals
