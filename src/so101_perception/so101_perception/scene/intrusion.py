"""Tells from the overhead picture whether someone is at work on the table.

A hand may keep still, but it hangs on an arm, and that must cross the edge of the map. What has
been left lying within the edge is a thing, and not an intrusion.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.ports import Frame
from so101_perception.scene.table_map import Mask, TableMap, table_colour

_CELL = 0.003  # m; coarse, since only hands and arms are looked for
_CHANGE = 0.09
"""Of the table's brightness, in any colour."""
_THINNEST = 4  # cells, or about a finger's width
_EDGE = 5  # cells from the rim of the view, within which a thing reaches in


class IntrusionSigns(NamedTuple):
    moving: bool
    """Anything has moved since the last look."""
    reaching: bool
    """Something new lies across the edge: an arm, or a thing that was put down there."""


class IntrusionDetector:
    def __init__(self, config: Config, frame: Frame, base_from_camera: Array) -> None:
        """The frame shows the table as it is to be compared, with the arm where it will stay."""
        self._map, self._camera = TableMap(config, _CELL), base_from_camera
        self._thing = 0.75 * config.plate.size
        self._first, seen = self._shades(frame)
        self._last = self._first
        size = np.ones((2 * _EDGE + 1,) * 2, np.uint8)
        inner = cv2.erode(seen.astype(np.uint8), size, borderValue=(0,))
        self._edge: Mask = seen & (inner == 0)

    def look(self, frame: Frame, things: Iterable[Array] = ()) -> IntrusionSigns:
        """`things` are the poses of the cube and the plate, which may lie at the edge."""
        shades, seen = self._shades(frame)
        moving = _solid(seen & _differ(shades, self._last))
        self._last = shades
        # What was there at first and has gone leaves a change too, but one toward bare table.
        come = np.abs(shades - 1).max(axis=2) > np.abs(self._first - 1).max(axis=2)
        new = seen & _differ(shades, self._first) & come
        for pose in things:
            new &= ~self._map.around(pose[:3, 3], self._thing)
        return IntrusionSigns(bool(moving.any()), bool((_solid(new) & self._edge).any()))

    def _shades(self, frame: Frame) -> tuple[Array, Mask]:
        """Colours as shares of the table's own, which a change of light leaves as they are."""
        view, seen = self._map.draw(frame, self._camera)
        colour = table_colour(view, seen)
        return view / (np.full(view.shape, 255.0) if colour is None else colour), seen


def _differ(one: Array, other: Array) -> Mask:
    return np.asarray(np.abs(one - other).max(axis=2) > _CHANGE)


def _solid(mask: Mask) -> Mask:
    kernel = np.ones((_THINNEST, _THINNEST), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, kernel) > 0)
