"""The plain moves that a user asks for: home, to joint angles, and the fingertips to a point.

Each is planned whole before the arm moves, so one that cannot be made raises and moves nothing.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from so101_core import ik
from so101_core.errors import BadInputError, OutOfReachError
from so101_core.frames import Array, length
from so101_core.joints import ARM_JOINTS, GRIPPER, ROLL
from so101_core.paths import PathPlanner
from so101_core.ports import Arm
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell

Point = tuple[float, float, float]

_FARTHEST = 2.0  # m; several times the arm's reach, so more than this is meant as millimetres
_PITCHES = np.radians(np.arange(-90, 181, 2.5))  # all that the wrist can take, finely enough
_DOWN = math.pi / 2
_OFF_THE_LINE = 0.001  # m that a straight move's waypoint may miss by; less than the backlash
_INTO_THE_TABLE = 0.003  # m; with the fingertips at the table's height, a corner lies this deep


def number(value: Any, name: str, unit: str) -> float:
    """A user's finite number. Raises BadInputError for anything else."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise BadInputError(f"{name} is {value!r:.60}.", f"Give a finite number of {unit}.")
    return float(value)


def point(value: Any, name: str = "The point") -> Point:
    """A user's x, y and z. Raises BadInputError for anything else."""
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(items, str | bytes) or not isinstance(items, Sequence) or len(items) != 3:
        raise BadInputError(
            f"{name} is {value!r:.60}.", "Give three numbers: x, y and z in metres from base_link."
        )
    x, y, z = (
        number(v, f"{name}'s {axis}", "metres") for v, axis in zip(items, "xyz", strict=True)
    )
    if math.hypot(x, y, z) > _FARTHEST:
        raise BadInputError(
            f"{name} ({x:g}, {y:g}, {z:g}) is far beyond the arm's reach.",
            "Give it in metres, such as (0.22, 0.06, 0.12).",
        )
    return x, y, z


def way_home(paths: PathPlanner, start: Array) -> Trajectory:
    return paths.free_move(start, paths.home)


def joint_goal(workcell: Workcell, angles: Mapping[str, float]) -> dict[int, float]:
    """A user's angles by name, checked, and by index."""
    if not isinstance(angles, Mapping) or not angles:
        raise BadInputError(
            f"The joints are given as {angles!r:.60}.",
            "Give radians by name, such as {'shoulder_pan': 0.3}.",
        )
    goal = {}
    for name, value in angles.items():
        if name not in ARM_JOINTS:
            raise BadInputError(
                f"{name!r:.60} is not one of the arm's five joints.",
                f"Name any of {', '.join(ARM_JOINTS)}. The gripper has commands of its own.",
            )
        index, angle = ARM_JOINTS.index(name), number(value, name, "radians")
        lower, upper = workcell.model.lower[index], workcell.model.upper[index]
        if not lower <= angle <= upper:
            raise OutOfReachError(
                f"{name} cannot go to {angle:g} rad.",
                f"Keep it between {lower:.3f} and {upper:.3f}, in radians.",
            )
        goal[index] = angle
    return goal


def way_to_joints(workcell: Workcell, start: Array, goal: Mapping[int, float]) -> Trajectory:
    """The joints that `goal` leaves out stay as they are."""
    end = np.clip(start[:GRIPPER], workcell.model.lower[:GRIPPER], workcell.model.upper[:GRIPPER])
    end[list(goal)] = list(goal.values())
    return workcell.paths.free_move(start, end)


@dataclass(frozen=True)
class ToolGoal:
    """Where the fingertips are to go. Raises BadInputError if it is malformed."""

    position: Point
    """Metres in base_link."""
    pitch: float | None = None
    """Radians below level: 0 points outward, and pi/2 straight down. None is the nearest to down
    that reaches, or on a straight line the nearest to the present pitch."""
    roll: float | None = None
    """Radians of wrist_roll. None leaves it as it is."""
    straight: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", point(self.position))
        for name, angle in (("The pitch", self.pitch), ("The roll", self.roll)):
            if angle is not None and abs(number(angle, name, "radians")) > math.pi:
                raise BadInputError(f"{name} is {angle:g}.", "Give it in radians, within 3.14.")

    def require_reachable(self, workcell: Workcell) -> None:
        """From anywhere. Call it before taking the arm, which wakes a parked one."""
        self._target(workcell, np.append(workcell.paths.home, 0.0))

    def move(self, workcell: Workcell, arm: Arm) -> Array:
        """Returns where the fingertips then are, by the measured joints."""
        arm.follow(self.way_from(workcell, arm.joints()))
        return np.asarray(workcell.model.tool_pose(arm.joints())[:3, 3])

    def way_from(self, workcell: Workcell, start: Array) -> Trajectory:
        """From the six measured joints."""
        paths, (target, goal) = workcell.paths, self._target(workcell, start)
        if not self.straight:
            return paths.free_move(start, goal)
        waypoints = paths.line(start, target)
        origin = workcell.model.tool_pose(start)[:3, 3]
        wanted = np.linspace(origin, target.position, len(waypoints) + 1)[1:]
        trajectory = paths.timed([start, *waypoints])
        objection = paths.objection(trajectory, start[GRIPPER], _floor(workcell))
        for q, on_line in zip(waypoints, wanted, strict=True):
            if length(workcell.model.tool_pose(q)[:3, 3] - on_line) > _OFF_THE_LINE:
                objection = f"{_shown(on_line)} is out of reach"
        if objection:
            raise OutOfReachError(
                f"There is no straight way to {_shown(target.position)}: {objection}.",
                "Let the arm take any free path, or go by way of another point.",
            )
        return trajectory

    def _target(self, workcell: Workcell, start: Array) -> tuple[ik.ToolTarget, Array]:
        workcell.require_same_rig()
        model, position = workcell.model, np.array(self.position)
        if position[2] < (table := workcell.config.table.height):
            raise OutOfReachError(
                f"{_shown(position)} is under the table, which is at z = {table:.3f} m.",
                "Give a higher point. If the base is raised, set table.height.",
            )
        limits = ik.Limits.of(model)
        roll = float(np.clip(start[ROLL], limits.lower[ROLL], limits.upper[ROLL]))
        roll = roll if self.roll is None else self.roll
        preferred = model.pitch(start) if self.straight else _DOWN
        pitches = [preferred, *sorted(_PITCHES, key=lambda pitch: abs(pitch - preferred))]
        refusals = []
        for pitch in pitches if self.pitch is None else [self.pitch]:
            target = ik.ToolTarget(position, float(pitch), roll, np.zeros(3))
            try:
                goal = ik.solve(model, target, limits)
            except OutOfReachError as error:
                refusals.append(f"{error}.")
                continue
            pose = np.append(goal, start[GRIPPER])
            if not (touch := workcell.paths.collisions.objection(pose, _floor(workcell))):
                return target, goal
            refusals.insert(0, f"At {_shown(position)}, {touch}.")
        if self.pitch is None:
            raise OutOfReachError(refusals[0], "No other pitch will do. Choose another point.")
        raise OutOfReachError(refusals[0], "Choose another point, or leave the pitch open.")


def _floor(workcell: Workcell) -> float:
    return workcell.config.table.height - _INTO_THE_TABLE


def _shown(position: Array) -> str:
    return f"({', '.join(f'{value:.3f}' for value in position)}) m"
