"""A rectangle on the table, in the world frame."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from so101_core.frames import Array

_GAP = 0.005  # m between two things, so that none starts in contact


@dataclass(frozen=True)
class Footprint:
    x: float
    y: float
    yaw: float
    width: float
    length: float

    def _rectangle(self, grow: float = 0.0) -> Any:
        size = (self.width + 2 * grow) * 1e3, (self.length + 2 * grow) * 1e3
        return (self.x * 1e3, self.y * 1e3), size, math.degrees(self.yaw)

    def corners(self) -> Array:
        return np.asarray(cv2.boxPoints(self._rectangle()), dtype=float) / 1e3

    def clear_of(self, others: list["Footprint"], gap: float = _GAP) -> bool:
        mine = self._rectangle(gap)
        return not any(cv2.rotatedRectangleIntersection(mine, o._rectangle())[0] for o in others)
