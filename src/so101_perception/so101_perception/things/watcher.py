"""Takes stock of the table now and then, for whoever shows it."""

import math

import numpy as np

from so101_core.history import JointHistory
from so101_core.ports import Frame, Scene
from so101_core.workcell import Workcell
from so101_perception.things.finder import ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.thing import Thing

_PERIOD = 1.5  # s between two looks, each of which takes a tenth of that
_LATEST_STAMP = 0.15  # s by which a picture may be older than its stamp
_STILL = 0.01  # rad in that time; a moving arm cannot be left out of the picture


class TableWatcher:
    def __init__(self) -> None:
        self._last = -math.inf
        self._finder: tuple[Workcell, ThingFinder] | None = None

    def look(
        self, workcell: Workcell, frame: Frame, scene: Scene, history: JointHistory
    ) -> list[Thing] | None:
        """The things without tags. None if it is too soon, or the arm moves."""
        if (
            scene.camera is None
            or history.latest() is None
            or abs(frame.stamp - self._last) < _PERIOD
        ):
            return None
        joints = history.at(frame.stamp)
        if np.abs(joints - history.at(frame.stamp - _LATEST_STAMP)).max() > _STILL:
            return None
        if self._finder is None or self._finder[0] is not workcell:
            self._finder = workcell, ThingFinder(workcell)
        self._last = frame.stamp
        return Inventory.of(self._finder[1], frame, scene, joints).untagged()
