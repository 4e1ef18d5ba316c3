"""One cycle of the visual servo: from the cube's pose to the next joint command.

The jaws are steered so that the point between them where the cube belongs meets the cube. They
descend along their own axis inside a funnel: the farther off that axis, the farther back they keep.
"""

from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.frames import Array, apply, inverse, length, shorten
from so101_core.joints import PAN, ROLL
from so101_core.kinematics import ArmModel

STANDOFF = 0.055
"""How far back along their axis the jaws wait, in metres, until they are lined up."""

_FUNNEL_MOUTH, _FUNNEL_SLOPE = 0.003, 7.0
_JAW_LEVER = 0.03
_GAIN = 9.0  # 1/s
_TURN_SPEED = 1.2
_ACCELERATION = 0.8
_JOINT_SPEED = 1.2  # rad/s
_JOINT_ACCELERATION = 5.0  # rad/s^2
_FARTHEST = 0.2  # rad that one cycle looks ahead
# The fingertips may brush the table in the last millimetres, so those are slow.
_LANDING_SPEED, _LANDING_GAIN = 0.022, 2.8
# The true stops may come this much before the measured ones.
_LIMIT_MARGIN = 0.09


@dataclass(frozen=True)
class Gap:
    """From the jaws to the cube, in metres."""

    along: float
    across: float

    @property
    def distance(self) -> float:
        return float(np.hypot(self.along, self.across))


class ServoLaw:
    def __init__(self, model: ArmModel, config: Config, cube_from_tool: Array) -> None:
        self._model, self._cube_from_tool = model, cube_from_tool
        self._point = inverse(cube_from_tool)[:3, 3]
        self._limits = ik.Limits.of(model, _LIMIT_MARGIN)
        self._top_speed, self._joint_speed = config.pbvs.speed, min(_JOINT_SPEED, config.arm.speed)
        self._speed = self._joint_pace = 0.0

    def gap(self, q: Array, cube: Array) -> Gap:
        tool = self._model.tool_pose(q)
        error = cube[:3, 3] - apply(tool, self._point)
        along = float(error @ tool[:3, 2])
        return Gap(along, length(error - along * tool[:3, 2]))

    def step(self, command: Array, cube: Array, dt: float, keep_back: float) -> Array:
        """The command after this one, coming no nearer to the grasp than `keep_back`."""
        model = self._model
        tool, wanted = model.tool_pose(command), cube @ self._cube_from_tool
        pitch_error = model.pitch_of(wanted[:3, 2], command[PAN]) - model.pitch(command)
        roll = model.roll_toward(command, wanted[:3, 0])
        roll_error = (
            np.clip(roll, self._limits.lower[ROLL], self._limits.upper[ROLL]) - command[ROLL]
        )
        off_axis = self.gap(command, cube).across + _JAW_LEVER * abs(roll_error)
        standoff = np.clip((off_axis - _FUNNEL_MOUTH) * _FUNNEL_SLOPE, keep_back, STANDOFF)

        here, share = apply(tool, self._point), min(1.0, _GAIN * dt)
        way = cube[:3, 3] - standoff * tool[:3, 2] - here
        self._speed = min(self._top_speed, self._speed + _ACCELERATION * dt)
        turn = _TURN_SPEED * dt * self._speed / self._top_speed
        speed = min(self._speed, _LANDING_SPEED + _LANDING_GAIN * length(cube[:3, 3] - here))
        target = ik.ToolTarget(
            here + shorten(share * way, speed * dt),
            model.pitch(command) + float(np.clip(share * pitch_error, -turn, turn)),
            command[ROLL] + float(np.clip(share * roll_error, -turn, turn)),
            self._point,
        )
        # Near full stretch a slow hand takes fast joints, whose unequal lags would bend its path.
        step = ik.nearest(model, target, self._limits.near(command, _FARTHEST), command) - command
        allowed = min(self._joint_speed, self._joint_pace + _JOINT_ACCELERATION * dt)
        wanted = max(float(np.abs(step).max()) / dt, 1e-9)
        self._joint_pace = min(wanted, allowed)
        return np.asarray(command + step * self._joint_pace / wanted)
