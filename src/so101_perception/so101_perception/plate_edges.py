"""Where the plate lies in the wrist camera, from those of its edges that the jaws leave in view."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.frames import Array, apply, inverse
from so101_core.ports import Frame, Image, Lens
from so101_perception.pnp import project
from so101_perception.rectify import check_size, map_of_plane
from so101_perception.table_map import DARK
from so101_perception.tags import grey_of

_CELL = 0.001
_SEARCH = 30  # cells
_BAND = 3
_LEAST_EDGE = 15
"""Cells of edge, in each of the two directions, without which the plate is not believed."""
_PROBES = np.arange(-4, 4.01, 0.5)
_NOISE = 1.5  # cells; an edge's points share their errors, so this is more than each one's own
_DOUBT = np.array([15, 15, math.radians(2), 0.03])  # x, y, yaw, scale
_SIDES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], dtype=float)

Picture = cv2.typing.MatLike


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
    outline = size * (_SIDES[:, None] / 2 + run * _SIDES[:, None, ::-1])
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
    levels = view[seen > 0]
    lit = levels[levels > 2 * np.percentile(levels, 5) + 8]
    if len(lit) < 100:
        return None
    dark = np.where(view < DARK * np.median(lit), 1, -1).astype(np.float32) * seen

    eye = inverse(camera_from_plate)[:3, 3]
    fit = np.append(_best_shift(dark, half), [0, 0])
    for _ in range(4):
        rows, misses, normals = _edge_misses(view, dark, fit, half, eye[:2] / _CELL, reach)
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


def _best_shift(dark: Picture, half: float) -> Array:
    """Where the square has dark inside its outline, light outside, and no light in its middle."""
    out = np.abs(np.arange(-round(half) - _BAND - 1, round(half) + _BAND + 2))
    depth = half - np.maximum(out, out[:, None])
    outline = (np.sign(depth) * (np.abs(depth) > 0.5) * (np.abs(depth) < _BAND + 1)).astype("f4")
    # Counted so, a band that is all dark or all light gains nothing.
    score = np.asarray(cv2.matchTemplate(dark, outline, cv2.TM_CCORR), float)
    middle = (depth > _BAND + 1).astype("f4")
    score += 0.5 * cv2.matchTemplate(np.minimum(dark, 0).astype("f4"), middle, cv2.TM_CCORR)
    shifts = np.arange(len(score)) - (len(score) - 1) / 2
    score -= 0.05 * (shifts**2 + shifts[:, None] ** 2)
    row, column = np.unravel_index(np.argmax(score), score.shape)
    return np.array([shifts[column], shifts[row]])


def _edge_misses(
    view: Picture, dark: Picture, fit: Array, half: float, nadir: Array, reach: int
) -> tuple[Array, Array, Array]:
    """For each visible point of the outline: its derivatives, its miss, and its side's normal."""
    run = np.arange(-half + 4, half - 3.9, 2)
    normals = np.repeat(_SIDES, len(run), axis=0)
    local = half * normals + np.tile(run, 4)[:, None] * normals[:, ::-1]
    turned = local[:, ::-1] * (-1, 1)
    points = local + fit[:2] + fit[2] * turned
    points += fit[3] * (points - nadir)
    probes = points[:, None] + _PROBES[:, None] * normals[:, None] + reach
    x, y = probes.astype(np.float32).transpose(2, 0, 1)
    shades = cv2.remap(np.asarray(view, np.float32), x, y, cv2.INTER_LINEAR)
    kinds = cv2.remap(dark, x, y, cv2.INTER_NEAREST)
    good = (kinds[:, 0] > 0) & (kinds[:, -1] < 0) & kinds.all(axis=1)
    if not good.any():
        return np.zeros((0, 4)), np.zeros(1), np.zeros((0, 2))
    rise = np.maximum(np.diff(shades[good], axis=1), 0) ** 2
    misses = rise @ ((_PROBES[1:] + _PROBES[:-1]) / 2) / rise.sum(axis=1)
    along = [np.sum(normals * way, axis=1) for way in (turned, points - nadir)]
    return np.column_stack([normals, *along])[good], misses, normals[good]
