"""Walks the arm toward where a slider or the dragged tool points, as far as the way is clear."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from so101_bringup.live.orders import Reach, Turn
from so101_core import ik
from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock
from so101_core.trajectory import Trajectory

SPEED, _ACCELERATION = 0.8, 3.0
_PERIOD = 0.04
_CHECK_STEP = 0.02
_LIMIT_MARGIN = 0.09
"""The true stops may come this much before the measured ones."""
_CLEARANCE = 0.005
_NEAR_ENOUGH = 0.005  # m from a dragged point, within which the tool counts as there
_LINGER, _STILL = 0.7, 0.01


class Jog:
    def __init__(
        self, arm: Arm, clock: Clock, paths: PathPlanner, table: float, speed: float, start: Array
    ) -> None:
        """`start` is where the driver wants the six joints now."""
        self._arm, self._clock, self._paths = arm, clock, paths
        self._floor, self._top_speed = table + _CLEARANCE, min(SPEED, speed)
        self._model = model = paths.model
        self._command = start.clip(model.lower, model.upper)
        self._goal, self._velocity = self._command.copy(), np.zeros(GRIPPER)
        self._pitch = model.pitch(start)
        self._hindrance = ""

    def run(self, wishes: Callable[[], Sequence[Turn | Reach]]) -> str:
        """Until the arm has been still for a moment. `wishes` gives those that are new."""
        clock, jaw = self._clock, self._arm.joints()[GRIPPER]
        moved = clock.now()
        while clock.now() - moved < _LINGER:
            for wish in (new := wishes()):
                self._aim(wish)
            stirring = abs((now := self._arm.joints()[GRIPPER]) - jaw) > _STILL
            if self._step() or new or stirring:
                moved, jaw = clock.now(), now
            clock.sleep(_PERIOD)
        return self._hindrance or "The arm holds its pose."

    def _aim(self, wish: Turn | Reach) -> None:
        model, wanted = self._model, self._goal.copy()
        if isinstance(wish, Reach):
            target = ik.ToolTarget(np.array(wish.position), self._pitch, wanted[ROLL], np.zeros(3))
            limits = ik.Limits.of(model, _LIMIT_MARGIN)
            wanted[:GRIPPER] = ik.nearest(model, target, limits, self._command)
        else:
            margin = _LIMIT_MARGIN * (wish.joint != GRIPPER)
            ends = model.lower[wish.joint] + margin, model.upper[wish.joint] - margin
            wanted[wish.joint] = np.clip(wish.angle, *ends)
            self._pitch = model.pitch(wanted)
        self._goal = self._farthest_clear(wanted)
        self._hindrance = self._hindrance or self._shortfall(wish, wanted)
        if isinstance(wish, Turn) and wish.joint == GRIPPER:
            self._arm.start_grip(float(self._goal[GRIPPER]))
            self._command[GRIPPER] = self._goal[GRIPPER]

    def _shortfall(self, wish: Turn | Reach, nearest: Array) -> str:
        """A sentence, if the joints' travel does not allow what was asked for."""
        if isinstance(wish, Reach):
            miss = math.dist(self._model.tool_pose(nearest)[:3, 3], wish.position)
            text = f"The arm reaches no nearer than {miss * 1e3:.0f} mm to that point."
            return text if miss > _NEAR_ENOUGH else ""
        end = math.degrees(nearest[wish.joint])
        text = f"{JOINTS[wish.joint]} goes no farther than {end:.0f} deg."
        return text if nearest[wish.joint] != wish.angle else ""

    def _farthest_clear(self, wanted: Array) -> Array:
        """On the straight way there. An arm that touches something may only leave that touch."""
        collisions, start, self._hindrance = self._paths.collisions, self._command, ""
        count = 1 + math.ceil(np.abs(wanted - start).max() / _CHECK_STEP)
        reached, lowest = start.copy(), collisions.lowest(start)[0]
        touch = leaving = collisions.objection(start, self._floor)
        for index, q in enumerate(np.linspace(start, wanted, count)):
            if (objection := collisions.objection(q, self._floor)) is None:
                reached, leaving = q, None
                continue
            sinks = collisions.lowest(q)[0] < min(lowest, self._floor) - 1e-4
            if not leaving or sinks or index * _CHECK_STEP > _LIMIT_MARGIN * 2:
                self._hindrance = f"The arm goes no farther: {objection}."
                break
        if leaving:
            self._hindrance = f"The arm cannot move that way: {touch}. Press Home."
        return reached

    def _step(self) -> bool:
        """Whether there was a way to go."""
        way = (self._goal - self._command)[:GRIPPER]
        if (distance := float(np.abs(way).max())) < 1e-6:
            self._velocity[:] = 0
            return False
        heading = way / distance
        carried = max(0.0, float(self._velocity @ heading / (heading @ heading)))
        braking = math.sqrt(2 * _ACCELERATION * distance)
        speed = min(self._top_speed, carried + _ACCELERATION * _PERIOD, braking, distance / _PERIOD)
        self._velocity = speed * heading
        self._command[:GRIPPER] += self._velocity * _PERIOD
        self._arm.stream(Trajectory(np.array([2 * _PERIOD]), self._command[None, :GRIPPER].copy()))
        return True
