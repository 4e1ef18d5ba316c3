"""Chooses how to set the cube down: as flat as the arm can, with nothing else on the table."""

import math
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, cross, from_rotation_vector, length
from so101_core.joints import ROLL
from so101_core.kinematics import ArmModel
from so101_core.layout import PLATE_REACH, half_extent
from so101_core.paths import PathPlanner

OPENING = 0.45
"""The gripper's angle that frees the cube."""

_LIMIT_MARGIN = 0.04
_PITCHES = np.radians(np.arange(10, 108, 1.0))
_ROLLS = np.radians(np.arange(-90, 91, 3.0))
_PITCH_COST, _ROLL_COST, _TWIST_COST = 0.05, 0.04, 1.5  # in radians of lean, for a radian of change
_NEIGHBOURS = math.radians(2.5), math.radians(20)
"""Pitches and rolls this near to a pose that fails are not tried."""
_MOST_TRIES = 60
_HELD = np.array([-0.015, 0, -0.005])
"""About where a cube's centre lies in the jaws."""
_HARMLESS_DROP, _HIGHEST_DROP = 0.003, 0.02
_DROP_COST = 20.0  # radians of lean for a metre
_JAW_ANGLES = (0.2, OPENING)
_SELF_CLEARANCE, _JAW_CLEARANCE = 0.005, 0.003


@dataclass(frozen=True)
class Release:
    target: ik.ToolTarget
    """For the cube's centre."""
    joints: Array


def pitches_at(
    model: ArmModel, point: Array, margin: float = 2 * _LIMIT_MARGIN
) -> tuple[float, float]:
    """About the least and the greatest pitch with which the jaws reach a point."""
    limits, ends = ik.Limits.of(model, margin), []
    for wanted in (_PITCHES[0], _PITCHES[-1]):
        pitch, q = float(wanted), None
        for _ in range(3):  # a pitch far out of reach pulls the jaws off the point
            q = ik.nearest(model, ik.ToolTarget(point, pitch, model.level_roll, _HELD), limits, q)
            pitch = model.pitch(q)
        ends.append(pitch)
    return ends[0], ends[1]


def settling_shift(rotation: Array, size: float) -> Array:
    """How far the centre of a cube moves sideways as it tips from its lowest corner onto a face."""
    downward = -rotation[:3, :3] * np.sign(rotation[2, :3])
    face = downward[:, np.argmin(downward[2])]
    axis = cross(face, -UP)
    turn = from_rotation_vector(axis * math.asin(min(1.0, length(axis))) / max(length(axis), 1e-9))
    corner = downward.sum(axis=1) * size / 2
    return np.asarray((corner - turn @ corner) * (1, 1, 0))


def plan_release(
    paths: PathPlanner,
    config: Config,
    joints: Array,
    tool_from_cube: Array,
    spot: Array,
    twist: float | None = None,
) -> Release:
    """`joints` is the arm's pose now; `spot` lies on the surface that takes the cube.

    With `twist`, the wrist is to be rolled that far from level, even if the cube then leans.
    """
    model, size = paths.model, config.cube.size
    limits, turns = ik.Limits.of(model, _LIMIT_MARGIN), model.level_roll + _ROLLS
    turns = np.append(turns, joints[ROLL]).clip(limits.lower[ROLL], limits.upper[ROLL])
    pitches, rolls = np.meshgrid(_PITCHES, turns)
    costs = _leans(model, tool_from_cube, pitches, rolls)
    aim, weight = (
        (joints[ROLL], _ROLL_COST) if twist is None else (model.level_roll + twist, _TWIST_COST)
    )
    costs += _PITCH_COST * np.abs(pitches - model.pitch(joints)) + weight * np.abs(rolls - aim)

    reason, bounded = "", False
    found: tuple[float, Release | None] = math.inf, None
    for _ in range(_MOST_TRIES):
        best = np.unravel_index(np.argmin(costs), costs.shape)
        if costs[best] >= found[0]:
            break
        pitch, roll = float(pitches[best]), float(rolls[best])
        try:
            release, drop = _release(paths, config, tool_from_cube, spot, pitch, roll)
            objection = paths.collisions.objection(
                np.append(release.joints, OPENING), spot[2], _SELF_CLEARANCE
            )
            if objection is None and drop <= _HIGHEST_DROP:
                cost = costs[best] + _DROP_COST * max(0.0, drop - _HARMLESS_DROP)
                found = (cost, release) if cost < found[0] else found
            reason = reason or objection or "the cube would fall too far"
        except OutOfReachError as error:
            reason = reason or str(error)
            if not bounded:
                (low, high), bounded = pitches_at(model, spot + size / 2 * UP, _LIMIT_MARGIN), True
                costs[(pitches < low - 0.1) | (pitches > high + 0.1)] = math.inf
            costs[np.abs(pitches - pitch) < _NEIGHBOURS[0]] = math.inf
        near = (np.abs(pitches - pitch) < _NEIGHBOURS[0]) & (np.abs(rolls - roll) < _NEIGHBOURS[1])
        costs[near] = math.inf
    if found[1] is None:
        raise OutOfReachError(
            f"The arm cannot set the cube down {model.reach(spot):.2f} m from the pan axis. Move "
            f"the target to between {PLATE_REACH[0]:.2f} and {PLATE_REACH[1]:.2f} m, in front of "
            f"the arm. With the cube flat, {reason}."
        )
    return found[1]


def _release(
    paths: PathPlanner,
    config: Config,
    tool_from_cube: Array,
    spot: Array,
    pitch: float,
    roll: float,
) -> tuple[Release, float]:
    """Also how far the cube must fall for the jaws to keep off the surface."""
    model, size = paths.model, config.cube.size
    cube = model.tool_pose(model.pointing(model.pan_toward(spot), pitch, roll)) @ tool_from_cube
    rest = half_extent(cube, size, UP) + config.pick.release_height
    aim, drop, joints = spot - settling_shift(cube, size) + rest * UP, 0.0, None
    for _ in range(2):
        target = ik.ToolTarget(aim + drop * UP, pitch, roll, tool_from_cube[:3, 3])
        joints = ik.solve(model, target, ik.Limits.of(model, _LIMIT_MARGIN), joints)
        lowest = min(paths.collisions.lowest(np.append(joints, jaw))[0] for jaw in _JAW_ANGLES)
        drop += max(0.0, spot[2] + _JAW_CLEARANCE - lowest)
    assert joints is not None
    return Release(target, joints), drop


def _leans(model: ArmModel, tool_from_cube: Array, pitches: Array, rolls: Array) -> Array:
    """How far off flat the cube would be. The rolls run down the rows."""
    level, steep = (
        np.array([UP @ model.tool_pose(model.pointing(0, pitch, r))[:3, :3] for r in rolls[:, 0]])
        for pitch in (0.0, math.pi / 2)
    )
    ups = np.cos(pitches)[..., None] * level[:, None] + np.sin(pitches)[..., None] * steep[:, None]
    return np.asarray(np.arccos(np.minimum(1, np.abs(ups @ tool_from_cube[:3, :3]).max(axis=2))))
