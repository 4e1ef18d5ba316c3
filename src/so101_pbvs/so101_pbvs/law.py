"""One cycle of the visual servo: from the cube's pose to the next joint command.

The jaws are steered so that the point between them where the cube belongs meets the cube. They
descend along their own axis inside a funnel: the farther off that axis, the farther back they keep.
"""

from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.collision import CollisionModel
from so101_core.config import Config
from so101_core.frames import Array, apply, inverse, length, shorten
from so101_core.joints import PAN, ROLL
from so101_core.kinematics import ArmModel

STANDOFF = 0.055
"""How far back along their axis the jaws wait, in metres, until they are lined up."""

_FUNNEL_MOUTH = 0.003  # m off the axis, within which the jaws go all the way; they clear by more
_FUNNEL_SLOPE = 7.0  # m back for each metre beyond that, so that they are clear at 11 mm off
_JAW_LEVER = 0.03  # m that a jaw's edge moves for a radian of roll
_GAIN = 9.0  # 1/s; it acts on the command, so the camera's delay cannot make it swing
_TURN_SPEED = 1.2  # rad/s, at which the picture stays sharp
_ACCELERATION = 0.8  # m/s^2; more would set the arm swaying
# A weak servo lags by degrees when it starts to lift, until the driver's trim has caught up.
_JOINT_SPEED = 1.2  # rad/s
_LANDING_JOINT_SPEED = 0.25  # rad/s at the grasp, where the joints' unequal lags must be small
_LANDING_JOINT_GAIN = 12.0  # rad/s more for each metre to go
_DEEPEST_SAG = 0.008  # m below its command, at which the hand is almost held back
_TILT_NOISE = 0.08  # rad. A tag seen face on tells its tilt no better.
_JOINT_ACCELERATION = 5.0  # rad/s^2, which the servos follow without lag
_FARTHEST = 0.2  # rad that one cycle looks ahead
# The fingertips may brush the table in the last millimetres, so those are slow.
_LANDING_SPEED = 0.022  # m/s
_LANDING_GAIN = 2.8  # m/s more for each metre to go
_LIMIT_MARGIN = 0.09  # rad by which the true stops may come before the measured ones


@dataclass(frozen=True)
class Gap:
    """From the jaws to the cube, in metres."""

    along: float
    across: float

    @property
    def distance(self) -> float:
        return float(np.hypot(self.along, self.across))


class ServoLaw:
    def __init__(
        self, model: ArmModel, config: Config, cube: Array, grasp: Array, jaw: float | None = None
    ) -> None:
        """The poses are those that were planned, of the cube and the tool.

        `jaw` is its angle on the way, if that is not the configured one.
        """
        self._model, self._cube_from_tool = model, inverse(cube) @ grasp
        self._point, self._planned_axis = inverse(self._cube_from_tool)[:3, 3], grasp[:3, 2]
        self._collisions = CollisionModel(model)
        self._jaw = config.pick.jaw_opening if jaw is None else jaw
        self._limits = ik.Limits.of(model, _LIMIT_MARGIN)
        self._top_speed, self._joint_speed = config.pbvs.speed, min(_JOINT_SPEED, config.arm.speed)
        self._speed = self._joint_pace = 0.0

    def gap(self, q: Array, cube: Array) -> Gap:
        tool = self._model.tool_pose(q)
        error = cube[:3, 3] - apply(tool, self._point)
        along = float(error @ tool[:3, 2])
        return Gap(along, length(error - along * tool[:3, 2]))

    def step(
        self, command: Array, measured: Array, cube: Array, dt: float, keep_back: float
    ) -> Array:
        """The command after this one, coming no nearer to the grasp than `keep_back`."""
        model = self._model
        tool, wanted = model.tool_pose(command), cube @ self._cube_from_tool
        seen, planned = (
            model.pitch_of(z, command[PAN]) for z in (wanted[:3, 2], self._planned_axis)
        )
        pitch_error = np.clip(planned, seen - _TILT_NOISE, seen + _TILT_NOISE) - model.pitch(
            command
        )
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
        goal = ik.nearest(model, target, self._limits.near(command, _FARTHEST), command)
        sag = tool[2, 3] - model.tool_pose(measured)[2, 3]
        return self._toward(command, goal, length(cube[:3, 3] - here), sag, dt)

    def _toward(self, command: Array, goal: Array, distance: float, sag: float, dt: float) -> Array:
        """Near full stretch a slow hand takes fast joints, whose unequal lags bend its path."""
        allowed = min(self._joint_speed, _LANDING_JOINT_SPEED + _LANDING_JOINT_GAIN * distance)
        allowed *= float(np.clip(1 - sag / _DEEPEST_SAG, 0.2, 1))
        pace = max(float(np.abs(goal - command).max()) / dt, 1e-9)
        self._joint_pace = min(pace, allowed, self._joint_pace + _JOINT_ACCELERATION * dt)
        goal = command + (goal - command) * self._joint_pace / pace
        touches = (self._collisions.touching(np.append(q, self._jaw)) for q in (goal, command))
        return command if next(touches) and not next(touches) else goal
