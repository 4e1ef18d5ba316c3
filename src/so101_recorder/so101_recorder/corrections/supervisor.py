"""Watches a policy's pick, by the joints and by where the fixed camera saw things before it."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from so101_core.frames import Array, apply, inverse, length, transform
from so101_core.joints import GAP_PER_RADIAN, GRIPPER
from so101_core.kinematics import ArmModel

Reason = Literal[
    "stalled", "too_slow", "off_the_thing", "empty_grasp", "dropped", "off_the_target", "collision",
    "misplaced", "operator",
]  # fmt: skip

_STILL = math.radians(1.5)  # that no joint moves by in a stall
_STALL = 1.5  # s; twice a chunk, and longer than a policy rests before it counts as finished
_LONGEST = 20.0  # s; twice what the expert takes
_TIPS = 0.012  # m that the fingertips are ahead of a thing's top as they near it, with a margin
_OFF = 0.017  # m off the jaws' axis, at which a jaw would land on the thing
_AROUND = 0.05  # m beyond a thing, within which a low hand is taken to be after it
_JAW_ROOM = 0.008  # m that the expert leaves between the fixed jaw and the thing
_EMPTY = 0.006  # m between the pads; nothing is so thin
_CLOSING = 0.005  # m by which the jaws have closed, once they hold something
_GRIP_TIME = 0.2  # s for which the jaw has then stood still
_GRIP_PLAY = 0.0012  # m that it may have moved meanwhile
_SQUEEZE = 0.002  # m by which a goal is tighter than jaws that press; friction leaves less
_OPENING = 0.003  # m by which a goal is wider than the grip, when the policy means to let go
_LIFTED = 0.015  # m above where it lay
_LANDING = 0.006  # m above that, from which it is being set down


class TakeoverError(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Errand:
    """In base_link, and in metres."""

    thing: Array
    """Its centre."""
    size: tuple[float, float, float]
    target: Array
    """On the surface that it is to lie on."""
    leeway: float
    """How far aside it may be let go."""
    highest_drop: float


class _Jaws(NamedTuple):
    gap: float
    goal: float
    """Metres between the pads."""
    still: bool

    def is_empty(self, width: float) -> bool:
        """A policy asks for little less than the thing's width, so empty jaws do not shut."""
        arrived = self.still and abs(self.gap - self.goal) < _SQUEEZE
        return self.gap < _EMPTY or (arrived and self.gap < width - _CLOSING)


class Supervisor:
    """Make one for each trial. Afterwards its fields say where the thing is."""

    def __init__(self, model: ArmModel, errand: Errand) -> None:
        self._model, self._errand = model, errand
        self.tool_from_base: Array | None = None
        """The tool's pose at the grasp, inverted, for as long as the jaws hold the thing."""
        self.touched = self.released = False
        self._lifted, self._widest, self._grip = False, 0.0, 0.0
        self._began = math.nan
        self._rest: tuple[float, Array] = math.nan, np.full(6, math.inf)
        self._gaps: deque[tuple[float, float]] = deque()

    def watch(self, now: float, joints: Array, jaw_goal: float) -> None:
        """Raises TakeoverError, before the servos get that goal. Angles are in radians."""
        self._began = now if math.isnan(self._began) else self._began
        if np.abs(joints - self._rest[1]).max() > _STILL:
            self._rest = now, joints
        tool, gap = self._model.tool_pose(joints), self._gap(float(joints[GRIPPER]))
        self._gaps.append((now, gap))
        while self._gaps[0][0] < now - _GRIP_TIME - 0.01:
            self._gaps.popleft()
        jaws = _Jaws(gap, self._gap(jaw_goal), abs(self._gaps[0][1] - gap) < _GRIP_PLAY)
        if self.tool_from_base is not None:
            self._carry(apply(tool @ self.tool_from_base, self._errand.thing), jaws)
        elif not self.released:
            self._approach(tool, jaws)
        if now - self._rest[0] > _STALL:
            raise TakeoverError("stalled")
        if now - self._began > _LONGEST:
            raise TakeoverError("too_slow")

    def _approach(self, tool: Array, jaws: _Jaws) -> None:
        errand, width, gap = self._errand, min(self._errand.size[:2]), jaws.gap
        x, y, along = apply(inverse(tool), errand.thing).tolist()
        across = math.hypot(x + width / 2 + _JAW_ROOM / 2, y)
        low = along < errand.size[2] / 2 + _TIPS
        if low and _OFF + (max(errand.size[:2]) - width) / 4 < across < width + _AROUND:
            raise TakeoverError("off_the_thing")
        self._widest = max(self._widest, gap)
        if gap > self._widest - _CLOSING or length(tool[:3, 3] - errand.thing) > width + _AROUND:
            return
        self.touched |= low
        if jaws.is_empty(width):
            raise TakeoverError("empty_grasp")
        fits = gap < math.hypot(*errand.size[:2])
        if low and fits and jaws.still:
            pushed = transform((-gap / 2 - x, 0, 0))  # Closing has pushed it onto the fixed jaw.
            self.tool_from_base, self._grip = pushed @ inverse(tool), gap

    def _carry(self, thing: Array, jaws: _Jaws) -> None:
        errand, (gap, goal, still) = self._errand, jaws
        if still and goal < gap - _SQUEEZE:  # The thing may have turned square to the jaws.
            self._grip = gap
        if jaws.is_empty(self._grip):
            self.tool_from_base = None
            raise TakeoverError("dropped")
        height = thing[2] - errand.size[2] / 2 - errand.target[2]
        self._lifted |= height > _LIFTED
        off, opening = (
            math.dist(thing[:2], errand.target[:2]) > errand.leeway,
            goal > gap + _OPENING,
        )
        landing = self._lifted and height < _LANDING
        if (off and (opening or landing)) or (opening and height > errand.highest_drop):
            raise TakeoverError("off_the_target")
        if gap > self._grip + _OPENING:
            self.tool_from_base, self.released = None, True

    def _gap(self, angle: float) -> float:
        return (angle - float(self._model.lower[GRIPPER])) * GAP_PER_RADIAN
