"""Chooses where the cube is to lie next, so that its starts cover the workspace evenly."""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from scipy.spatial import KDTree

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.ports import Frame
from so101_perception.scene.table_map import TableMap, classify

REACH = (0.115, 0.395)  # m from the pan axis; the cube can be taken from 5 mm beyond either end
_INSET = 0.04  # m from the table's edge, so that the whole cube lies on it
_CELL = 0.002  # m; the map's resolution, a quarter of the clearance
_CLEARANCE = 0.008  # m of bare table around the cube, however it is turned
_CANDIDATES = 40  # for each start; more would spread them more evenly, and less at random
_MOST_TWIST = math.radians(50)  # a little over the 45 degrees that give a cube every yaw
TWIST_STEP = (math.sqrt(5) - 1) / 2  # of the twists' range; the golden ratio spreads them evenly


class StartSampler:
    def __init__(self, config: Config, used: Iterable[tuple[float, float]], seed: int) -> None:
        self._used, self._map = list(used), TableMap(config, _CELL)
        self._rng = np.random.default_rng([seed, len(self._used)])
        self._turn = self._rng.random()
        self._room = (config.cube.size / math.sqrt(2) + _CLEARANCE) / _CELL
        steps = np.arange(self._map.cells) * _CELL
        self._points = np.dstack(np.meshgrid(steps, steps)) + self._map.corner[:2]
        reach = np.linalg.norm(self._points - config.arm.nominal.pan_axis[:2], axis=2)
        off_centre = np.abs(self._points - config.table.centre).max(axis=2)
        inside = off_centre <= config.table.size / 2 - _INSET
        self._workspace = inside & (REACH[0] <= reach) & (reach <= REACH[1])

    def free(self, frame: Frame, base_from_camera: Array) -> Array:
        """The x and y of every place in the workspace with room for the cube."""
        view, seen = self._map.draw(frame, base_from_camera)
        dark, bare = classify(view, seen)
        for empty in (bare, seen & ~dark):  # a patterned table is bare nowhere
            room = cv2.distanceTransform(empty.astype(np.uint8), cv2.DIST_L2, 5) >= self._room
            if (room & self._workspace).sum() > self._workspace.sum() / 4:
                break
        return np.asarray(self._points[room & self._workspace])

    def choose(self, free: Array) -> tuple[tuple[float, float], float]:
        """Of some random places, the farthest from all before; and the wrist's twist."""
        candidates = free[self._rng.integers(len(free), size=_CANDIDATES)]
        gaps = KDTree(self._used).query(candidates)[0] if self._used else [0]
        x, y = candidates[np.argmax(gaps)].tolist()
        self._used.append((x, y))
        self._turn = (self._turn + TWIST_STEP) % 1
        return (x, y), (2 * self._turn - 1) * _MOST_TWIST
