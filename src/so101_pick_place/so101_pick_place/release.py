"""Chooses how to set the cube down: as flat as the arm can, with nothing else on the table."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array
from so101_core.joints import FLEX, ROLL
from so101_core.layout import half_extent, lean
from so101_core.paths import PathPlanner

OPENING = 0.45
"""The gripper's angle that frees the cube."""

_LIMIT_MARGIN = 0.04
_PITCH_CHANGES = np.radians(np.arange(-90, 91, 5))
_ROLLS = np.radians([-45, -30, -15, 0, 15, 30, 45])
_HIGHEST_DROP = 0.02
_SELF_CLEARANCE, _JAW_CLEARANCE = 0.005, 0.01


@dataclass(frozen=True)
class Release:
    target: ik.ToolTarget
    """For the cube's centre."""
    joints: Array


def plan_release(
    paths: PathPlanner, config: Config, held: Array, tool_from_cube: Array, spot: Array
) -> Release:
    """`held` is the arm's pose now; `spot` lies on the surface that takes the cube."""
    model = paths.model
    limits = ik.Limits.of(model, _LIMIT_MARGIN)
    options = []
    for change, roll in itertools.product(
        _PITCH_CHANGES, [held[ROLL], *(model.level_roll + _ROLLS)]
    ):
        q = held.copy()
        q[FLEX], q[ROLL] = q[FLEX] + change * model.pitch_gradient[FLEX], roll
        if math.radians(10) <= (pitch := model.pitch(q)) <= math.radians(105):
            cube = model.tool_pose(q) @ tool_from_cube
            cost = lean(cube) + 0.1 * abs(change) + 0.03 * abs(roll - held[ROLL])
            options.append((cost, pitch, roll, half_extent(cube, config.cube.size, UP)))

    reason = ""
    for _, pitch, roll, underside in sorted(options):
        height = underside + config.pick.release_height
        try:
            for _ in range(2):
                target = ik.ToolTarget(spot + height * UP, pitch, roll, tool_from_cube[:3, 3])
                joints = ik.solve(model, target, limits)
                opened = np.append(joints, OPENING)
                height += max(0.0, spot[2] + _JAW_CLEARANCE - paths.collisions.lowest(opened)[0])
        except OutOfReachError as error:
            reason = reason or str(error)
            continue
        objection = paths.collisions.objection(opened, spot[2], _SELF_CLEARANCE)
        if objection is None and height - underside <= config.pick.release_height + _HIGHEST_DROP:
            return Release(target, joints)
        reason = reason or objection or "the cube would fall too far"
    raise OutOfReachError(
        f"The arm cannot set the cube down {model.reach(spot):.2f} m from the pan axis. Move the "
        f"target to between 0.14 and 0.36 m, in front of the arm. With the cube flat, {reason}."
    )
