"""Walks the arm toward where a slider or the dragged tool points, as far as the guard lets it."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from so101_core import ik
from so101_core.errors import BlockedError
from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Clock
from so101_core.trajectory import Trajectory
from so101_web.commands import Reach, Turn

SPEED = 0.8  # rad/s; bounds how fast a slip of the mouse moves the arm
_ACCELERATION = 3.0  # rad/s^2; full speed in about a quarter of a second
_PERIOD = 0.04  # s between commands; each lasts two of these, so a late one leaves no gap
_LIMIT_MARGIN = 0.09  # rad by which the true stops may come before the measured ones
_MOST_LEAD = 0.08  # rad that a command runs ahead of an arm which the guard holds back
_NEAR_ENOUGH = 0.005  # m from a dragged point, within which the tool counts as there
_LINGER = 0.7  # s of stillness that end a jog
_BLOCKED_JAW = 0.15  # rad short of open; several times what friction leaves
_STILL = 0.01  # rad; a jaw that moves less counts as still


class Jog:
    def __init__(self, arm: Arm, clock: Clock, model: ArmModel, speed: float, start: Array) -> None:
        """`start` is where the driver wants the six joints now."""
        self._arm, self._clock, self._model = arm, clock, model
        self._top_speed = min(SPEED, speed)
        self._command = start.clip(model.lower, model.upper)
        self._goal, self._velocity = self._command.copy(), np.zeros(GRIPPER)
        self._pitch = model.pitch(start)
        self._hindrance = ""
        self._jaw_goal = -math.inf

    def run(self, targets: Callable[[], Sequence[Turn | Reach]]) -> str:
        """Until the arm has been still for a moment. `targets` gives those that are new."""
        clock, jaw = self._clock, self._arm.joints()[GRIPPER]
        moved = clock.now()
        while clock.now() - moved < _LINGER:
            if new := targets():
                self._hindrance = ""
            for target in new:
                self._aim(target)
            stirring = abs((now := self._arm.joints()[GRIPPER]) - jaw) > _STILL
            if self._step() or new or stirring:
                moved, jaw = clock.now(), now
            clock.sleep(_PERIOD)
        if (short := self._jaw_goal - self._arm.joints()[GRIPPER]) > _BLOCKED_JAW:
            raise BlockedError(
                f"The jaw stops {math.degrees(short):.0f} deg short of open.",
                "Clear what holds it back, or ask the doctor.",
            )
        return self._hindrance or "The arm holds its pose."

    def _aim(self, target: Turn | Reach) -> None:
        model, goal = self._model, self._goal
        if isinstance(target, Reach):
            pose = ik.ToolTarget(np.array(target.position), self._pitch, goal[ROLL], np.zeros(3))
            limits = ik.Limits.of(model, _LIMIT_MARGIN)
            goal[:GRIPPER] = ik.nearest(model, pose, limits, self._command)
            if (miss := math.dist(model.tool_pose(goal)[:3, 3], target.position)) > _NEAR_ENOUGH:
                self._hindrance = (
                    f"The arm reaches no nearer than {miss * 1e3:.0f} mm to that point."
                )
            return
        margin = _LIMIT_MARGIN * (target.joint != GRIPPER)
        ends = model.lower[target.joint] + margin, model.upper[target.joint] - margin
        goal[target.joint] = np.clip(target.angle, *ends)
        self._pitch = model.pitch(goal)
        if goal[target.joint] != target.angle:
            end = math.degrees(goal[target.joint])
            self._hindrance = f"{JOINTS[target.joint]} goes no farther than {end:.0f} deg."
        if target.joint == GRIPPER:
            self._jaw_goal = float(goal[GRIPPER])
            self._arm.start_grip(self._jaw_goal)

    def _step(self) -> bool:
        """Whether there was a way to go."""
        limit, here = self._arm.limit(), self._arm.joints()[:GRIPPER]
        behind = bool(limit) and np.abs(self._command[:GRIPPER] - here).max() > _MOST_LEAD
        if limit.holds:
            self._hindrance = f"The arm goes no farther: it is {limit.phrase}."
            if behind:
                self._command[:GRIPPER] = self._goal[:GRIPPER] = here
        way = (self._goal - self._command)[:GRIPPER]
        if (distance := float(np.abs(way).max())) < 1e-6 or behind:
            self._velocity[:] = 0
            if not (behind and limit.holds):
                return bool(limit) and not limit.holds
        else:
            heading = way / distance
            carried = max(0.0, float(self._velocity @ heading / (heading @ heading)))
            braking, faster = math.sqrt(2 * _ACCELERATION * distance), _ACCELERATION * _PERIOD
            speed = min(self._top_speed, carried + faster, braking, distance / _PERIOD)
            self._velocity = speed * heading
        self._command[:GRIPPER] += self._velocity * _PERIOD
        self._arm.stream(Trajectory(np.array([2 * _PERIOD]), self._command[None, :GRIPPER].copy()))
        return True
