"""Where the things are, from what the cameras last saw and what the jaws have felt since.

It asks nobody's job what it is doing, so it is right whoever moves the arm, and after a stop.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from so101_core.frames import Array, inverse, transform, turn_z

_GRASP_RANGE = 0.035  # m from between the jaws to a thing's middle; a camera's error, and a cube
_CLOSING = -0.015  # duty of a jaw that presses at all
_SPARE_GAP = 0.004  # m by which the jaws may be wider than what they grip, by the measures' errors
_LET_GO = 0.006  # m of opening, after which nothing is held
_NARROWEST = 0.5  # of a thing's least width; jaws that close further have lost it
_CARRIED = 0.01  # m; jaws that have gone less far have left a thing where it was
_HIDING_RANGE = 0.15  # m from the fingertips, within which the hand may hide a thing


@dataclass(frozen=True, eq=False)
class Item:
    label: str
    form: str
    """That of a Solid, or `plate`."""
    pose: Array
    """Of its middle, in base_link."""
    size: tuple[float, float, float]
    colour: Sequence[float]
    tagged: bool = False
    """The cube and the plate, which go by their names."""
    box: Sequence[float] | None = None
    """In the fixed camera's picture, as shares of its sides."""
    status: str = "seen"
    """Or `remembered`, or `held`."""


@dataclass
class _Grip:
    item: Item
    tool_from_item: Array
    least_gap: float
    began_at: Array


class TableMemory:
    """Any thread may call it. `tool` is always the pose of gripper_frame_link."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tagged: dict[str, Item] = {}
        self._untagged: list[Item] = []
        self._grip: _Grip | None = None

    def see(self, item: Item) -> None:
        """A camera takes a cube to lie on the table, and so is wrong about one that is carried."""
        with self._lock:
            if self._grip is None or self._grip.item is not self._tagged.get(item.label):
                self._tagged[item.label] = item

    def miss(self, label: str, tool: Array | None) -> None:
        """A camera did not see it. Without `tool`, that does not show that it has gone."""
        with self._lock:
            item = self._tagged.get(label)
            if item is None or (self._grip is not None and self._grip.item is item):
                return
            if tool is not None and math.dist(tool[:3, 3], item.pose[:3, 3]) > _HIDING_RANGE:
                del self._tagged[label]
            else:
                self._tagged[label] = replace(item, status="remembered")

    def see_untagged(self, items: Sequence[Item]) -> None:
        with self._lock:
            if self._grip is None or self._grip.item.tagged:
                self._untagged = list(items)

    def feel(self, tool: Array, gap: float, duty: float) -> None:
        """`gap` is the metres between the jaws, and `duty` the gripper's load."""
        with self._lock:
            if (grip := self._grip) is None:
                if duty < _CLOSING:
                    self._grip = self._gripped(tool, gap)
                return
            grip.least_gap = min(grip.least_gap, gap)
            if gap > grip.least_gap + _LET_GO or gap < _NARROWEST * min(grip.item.size[:2]):
                self._grip = None
                if math.dist(tool[:3, 3], grip.began_at) > _CARRIED:
                    self._lay_down(grip.item, tool @ grip.tool_from_item)

    def items(self, tool: Array) -> list[Item]:
        with self._lock:
            grip = self._grip
            return [
                replace(item, pose=tool @ grip.tool_from_item, status="held", box=None)
                if grip is not None and grip.item is item
                else item
                for item in (*self._tagged.values(), *self._untagged)
            ]

    def _gripped(self, tool: Array, gap: float) -> _Grip | None:
        between = np.array([-gap / 2, 0.0, 0.0])
        grips = []
        for item in (*self._tagged.values(), *self._untagged):
            held = inverse(tool) @ item.pose
            width, away = np.abs(held[0, :3]) @ item.size, math.dist(held[:3, 3], between)
            if away < _GRASP_RANGE and _NARROWEST * min(item.size[:2]) <= gap <= width + _SPARE_GAP:
                held[:3, 3] = between
                grips.append((away, _Grip(item, held, gap, tool[:3, 3].copy())))
        return min(grips, key=lambda pair: pair[0])[1] if grips else None

    def _lay_down(self, item: Item, pose: Array) -> None:
        """Level, and as high as it lay before, until a camera sees it again."""
        place = transform((pose[0, 3], pose[1, 3], item.pose[2, 3]))
        lying = place @ turn_z(math.atan2(pose[1, 0], pose[0, 0]))
        laid = replace(item, pose=lying, status="remembered", box=None)
        if item.tagged:
            self._tagged[item.label] = laid
        else:
            self._untagged = [laid if each is item else each for each in self._untagged]
