"""Reads a FollowJointTrajectory goal's tolerances, and gives its failure the standard code."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory

from so101_core.errors import (
    BadInputError,
    BlockedError,
    CollisionError,
    GoalToleranceError,
    So101Error,
)
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_hardware.driver.tolerances import Tolerances
from so101_ros import convert

_Result = FollowJointTrajectory.Result
_NONE = -1.0  # control_msgs' way to ask for no tolerance; 0 asks for the default
_LATEST_START = 60.0  # s from now; a later stamp is taken for one from another clock
_SIM_TIME = "Send a zero stamp, or give your node the same use_sim_time as the graph has."


class OldStampError(BadInputError):
    pass


def require_timely(delay: float, duration: float) -> None:
    """`delay` is the seconds from now to the trajectory's stamp."""
    if delay + duration < 0:
        raise OldStampError(f"The trajectory's stamp puts its end in the past. {_SIM_TIME}")
    if delay > _LATEST_START:
        raise BadInputError(
            f"The trajectory's stamp is {delay:.0f} s ahead, and {_LATEST_START:.0f} are allowed. "
            f"{_SIM_TIME}"
        )


def tolerances_from(goal: Any, default_goal: float) -> Tolerances:
    """`default_goal` is in radians. Raises for a field that cannot be honoured."""
    multi_dof = goal.multi_dof_trajectory
    if any(
        (
            multi_dof.joint_names,
            multi_dof.points,
            goal.component_path_tolerance,
            goal.component_goal_tolerance,
        )
    ):
        raise BadInputError(
            "The arm has no multi-DOF joints. Leave multi_dof_trajectory and the component "
            "tolerances empty."
        )
    seconds = _resolved(convert.seconds(goal.goal_time_tolerance), "goal_time_tolerance", math.nan)
    return Tolerances(
        path=_table(goal.path_tolerance, "path_tolerance", math.nan),
        goal=_table(goal.goal_tolerance, "goal_tolerance", default_goal),
        goal_time=None if math.isnan(seconds) else seconds,
    )


def error_code(goal: Any, error: So101Error) -> int:
    """A collision gets the code that ros2_control's controller would have come to."""
    by_goal = goal.goal_tolerance and not goal.path_tolerance
    if isinstance(error, GoalToleranceError) or (isinstance(error, CollisionError) and by_goal):
        return int(_Result.GOAL_TOLERANCE_VIOLATED)
    if isinstance(error, BlockedError):
        return int(_Result.PATH_TOLERANCE_VIOLATED)
    if isinstance(error, OldStampError):
        return int(_Result.OLD_HEADER_TIMESTAMP)
    if sorted(goal.trajectory.joint_names) != sorted(ARM_JOINTS):
        return int(_Result.INVALID_JOINTS)
    return int(_Result.INVALID_GOAL)


def _table(entries: Sequence[Any], field: str, default: float) -> Array:
    table = np.array([[default] * 5, [math.nan] * 5])
    for entry in entries:
        if entry.name not in ARM_JOINTS:
            raise BadInputError(
                f"{field} names {entry.name[:60]!r}. Choose from: {', '.join(ARM_JOINTS)}."
            )
        if entry.acceleration not in (0, _NONE):
            raise BadInputError(f"The servos report no acceleration. Leave it 0 in {field}.")
        table[:, ARM_JOINTS.index(entry.name)] = (
            _resolved(entry.position, field, default),
            _resolved(entry.velocity, field, math.nan),
        )
    return table


def _resolved(value: float, field: str, default: float) -> float:
    if value == _NONE:
        return math.inf
    if not value >= 0:
        raise BadInputError(
            f"{field} has {value}. Give a positive limit, 0 for the default, or -1."
        )
    return value or default
