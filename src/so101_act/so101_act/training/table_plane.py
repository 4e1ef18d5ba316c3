"""Ties a fixed camera's pixels to the arm's pan, by the places that the recorder has noted.

The policy's two keypoints then come as the pan and the reach of the thing and of its destination.
Turning those and the arm about the pan axis gives a new scene, in which the wrist's picture and the
changes of the joints are the same. So a few hundred scenes cannot be learned by heart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import KDTree

from so101_act.positions import Floats
from so101_core.frames import Array

_FEWEST = 24  # places seen, of which most must agree
_AGREES = 0.02  # m from where the recorder noted it; a thing is about so large
_MOSTLY = 0.6  # of the places
_PAN_FITS = 0.15  # of the pan's deviation, which the grasps may miss the fit by in the median
_FINE = 3  # points to a pixel, in the search for a place's own
_FARTHEST = 3.5  # deviations of pan or reach, to which what lies beyond the table is moved
_MOST_BEND = 1.5  # of the radius in widths squared; more than any webcam's lens has


@dataclass(frozen=True, eq=False)
class TablePlane:
    size: tuple[int, int]
    bend: float
    table_from_pixels: Array
    axis: Array
    """The x and y of the pan's."""
    pan: Array
    """Its gain and offset from an azimuth, into the network's units."""
    reach: Array
    """Its mean and deviation, in metres."""

    def polar(self, places: Array) -> Floats:
        """For each x and y on the table: the pan and the reach, as the network gets them."""
        x, y = (places - self.axis).T
        pan, reach = np.polyval(self.pan, np.arctan2(y, x)), np.hypot(x, y)
        both = np.column_stack([pan, (reach - self.reach[0]) / self.reach[1]])
        return np.asarray(both.clip(-_FARTHEST, _FARTHEST), np.float32)

    def on_table(self, pixels: Array | Floats) -> Array:
        return _mapped(self.table_from_pixels, _straightened(pixels, self.size, self.bend))

    def pixels(self, places: Array) -> Floats:
        """NaN for NaN."""
        points, tree = self._search
        found = points[tree.query(np.nan_to_num(places))[1]]
        return np.asarray(np.where(np.isnan(places), np.nan, found), np.float32)

    @cached_property
    def _search(self) -> tuple[Array, KDTree]:
        points = np.indices([_FINE * side for side in self.size]).reshape(2, -1).T / _FINE
        return points, KDTree(self.on_table(points))


def fit_plane(
    size: tuple[int, int], seen: Floats, places: Array, pans: Sequence[float]
) -> TablePlane | None:
    """None unless they agree. Any of the values may be NaN.

    By episode, `seen` and `places` have the thing and its destination, in pixels and on the table.
    `pans` are those at the grasps, in the network's units.
    """
    pixels, points = seen.reshape(-1, 2).astype(float), places.reshape(-1, 2)
    known = np.isfinite(pixels + points).all(axis=1)
    grasped = np.isfinite(places[:, 0].sum(axis=1) + pans)
    if known.sum() < _FEWEST or grasped.sum() < _FEWEST / 2:
        return None
    pixels, points = pixels[known], points[known]
    first, _ = cv2.findHomography(_straightened(pixels, size, 0.0), points, cv2.RANSAC, _AGREES)
    if first is None:
        return None

    def misses(values: Array) -> Array:
        matrix = np.append(values[:8], 1).reshape(3, 3)
        return (
            _mapped(matrix, _straightened(pixels, size, _MOST_BEND * np.tanh(values[8]))) - points
        )

    def pan_misses(values: Array) -> Array:
        x, y = (places[grasped, 0] - values[:2]).T
        return np.asarray(np.polyval(values[2:], np.arctan2(y, x)) - np.array(pans)[grasped])

    start = np.append(first.ravel()[:8], 0)
    lens = least_squares(lambda v: misses(v).ravel(), start, loss="cauchy", f_scale=_AGREES / 5).x
    arm = least_squares(pan_misses, np.array([0, 0, -1.0, 0]), loss="cauchy", f_scale=0.05).x
    agree = np.linalg.norm(misses(lens), axis=1) < _AGREES
    if agree.mean() < _MOSTLY or np.median(np.abs(pan_misses(arm))) > _PAN_FITS:
        return None
    reaches = np.linalg.norm(points - arm[:2], axis=1)
    return TablePlane(
        size,
        float(_MOST_BEND * np.tanh(lens[8])),
        np.append(lens[:8], 1).reshape(3, 3),
        arm[:2],
        arm[2:],
        np.array([reaches.mean(), max(reaches.std(), _AGREES)]),
    )


def _straightened(pixels: Array | Floats, size: tuple[int, int], bend: float) -> Array:
    """From the picture's middle, in widths."""
    centred = (pixels - np.divide(size, 2)) / size[0]
    return np.asarray(centred * (1 + bend * (centred**2).sum(axis=1, keepdims=True)))


def _mapped(matrix: Array, points: Array) -> Array:
    """What lies over the horizon ends up far away."""
    rays = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(rays[:, :2] / np.maximum(rays[:, 2:], 1e-3))
