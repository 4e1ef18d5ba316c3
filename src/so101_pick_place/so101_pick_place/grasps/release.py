"""Chooses how to set a thing down: as flat as the arm can, with nothing else on the table."""

import math
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, cross, from_rotation_vector, length
from so101_core.joints import ROLL
from so101_core.kinematics import ArmModel
from so101_core.layout import PLATE_REACH
from so101_core.objects import ObjectModel
from so101_core.paths import PathPlanner

OPENING = 0.45  # rad of the jaw, which frees the cube
USUAL_HOLD = np.array([-0.015, 0, -0.005])  # m; about where a cube's centre lies in the jaws

_LIMIT_MARGIN = 0.04  # rad from the joints' stops, for the zeros' errors
_PITCHES = np.radians(np.arange(10, 108, 1.0))
_ROLLS = np.radians(np.arange(-90, 91, 3.0))
# Each cost is in radians off flat.
_PITCH_COST = 0.05  # for a radian of change; small, so that it only settles ties
_ROLL_COST = 0.04  # likewise
_TWIST_COST = 1.5  # for a radian from a twist that was asked for, which outweighs the lean
_DROP_COST = 20.0  # for a metre of fall, so that 5 mm weigh as much as 6 degrees
_NEAR_PITCH = math.radians(2.5)  # from a pose that fails, within which no other is tried
_NEAR_ROLL = math.radians(20)  # likewise; the roll matters less to the reach
_PITCH_SLACK = 0.1  # rad by which `pitches_at` may err
_MOST_TRIES = 60  # bounds the planning time
_HARMLESS_DROP = 0.003  # m, from which a cube does not bounce
_HIGHEST_DROP = 0.02  # m, from which it still stays on the plate
_JAW_ANGLES = (0.2, OPENING)  # rad; holding and open, for the moving jaw's lowest point
_SELF_CLEARANCE = 0.005  # m between the arm's own parts
_JAW_CLEARANCE = 0.003  # m between the jaws and the surface


@dataclass(frozen=True)
class Release:
    target: ik.ToolTarget
    """For the thing's centre."""
    joints: Array


def pitches_at(
    model: ArmModel, point: Array, margin: float = 2 * _LIMIT_MARGIN
) -> tuple[float, float]:
    """About the least and the greatest pitch with which the jaws reach a point."""
    limits, ends = ik.Limits.of(model, margin), []
    for wanted in (_PITCHES[0], _PITCHES[-1]):
        pitch, q = float(wanted), None
        for _ in range(3):  # a pitch far out of reach pulls the jaws off the point
            q = ik.nearest(
                model, ik.ToolTarget(point, pitch, model.level_roll, USUAL_HOLD), limits, q
            )
            pitch = model.pitch(q)
        ends.append(pitch)
    return ends[0], ends[1]


def settling_shift(rotation: Array, shape: ObjectModel) -> Array:
    """How far the centre of a box moves sideways as it tips from its lowest corner onto a face."""
    downward = -rotation[:3, :3] * np.sign(rotation[2, :3])
    face = downward[:, np.argmin(downward[2])]
    axis = cross(face, -UP)
    turn = from_rotation_vector(axis * math.asin(min(1.0, length(axis))) / max(length(axis), 1e-9))
    corner = downward @ shape.size / 2
    return np.asarray((corner - turn @ corner) * (1, 1, 0))


def plan_release(
    paths: PathPlanner,
    config: Config,
    shape: ObjectModel,
    joints: Array,
    tool_from_object: Array,
    spot: Array,
    twist: float | None = None,
) -> Release:
    """`joints` is the arm's pose now; `spot` lies on the surface that takes the thing.

    With `twist`, the wrist is to be rolled that far from level, even if the thing then leans.
    """
    model = paths.model
    limits, turns = ik.Limits.of(model, _LIMIT_MARGIN), model.level_roll + _ROLLS
    turns = np.append(turns, joints[ROLL]).clip(limits.lower[ROLL], limits.upper[ROLL])
    pitches, rolls = np.meshgrid(_PITCHES, turns)
    costs = _leans(model, shape, tool_from_object, pitches, rolls)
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
            release, drop = _release(paths, config, shape, tool_from_object, spot, pitch, roll)
            objection = paths.collisions.objection(
                np.append(release.joints, OPENING), spot[2], _SELF_CLEARANCE
            )
            if objection is None and drop <= _HIGHEST_DROP:
                cost = costs[best] + _DROP_COST * max(0.0, drop - _HARMLESS_DROP)
                found = (cost, release) if cost < found[0] else found
            reason = reason or objection or "it would fall too far"
        except OutOfReachError as error:
            reason = reason or error.cause
            if not bounded:
                (low, high), bounded = (
                    pitches_at(model, spot + shape.height / 2 * UP, _LIMIT_MARGIN),
                    True,
                )
                costs[(pitches < low - _PITCH_SLACK) | (pitches > high + _PITCH_SLACK)] = math.inf
            costs[np.abs(pitches - pitch) < _NEAR_PITCH] = math.inf
        near = (np.abs(pitches - pitch) < _NEAR_PITCH) & (np.abs(rolls - roll) < _NEAR_ROLL)
        costs[near] = math.inf
    if found[1] is None:
        raise OutOfReachError(
            f"The arm cannot set it down {model.reach(spot):.2f} m from the pan axis, at a height "
            f"of {spot[2]:.3f} m.",
            f"Move the target to between {PLATE_REACH[0]:.2f} and {PLATE_REACH[1]:.2f} m, in front "
            f"of the arm. With it flat, {reason}.",
        )
    return found[1]


def _release(
    paths: PathPlanner,
    config: Config,
    shape: ObjectModel,
    tool_from_object: Array,
    spot: Array,
    pitch: float,
    roll: float,
) -> tuple[Release, float]:
    """Also how far the thing must fall for the jaws to keep off the surface."""
    model = paths.model
    pose = model.tool_pose(model.pointing(model.pan_toward(spot), pitch, roll)) @ tool_from_object
    rest = shape.half_extent(pose, UP) + config.pick.release_height
    aim, drop, joints = spot - settling_shift(pose, shape) + rest * UP, 0.0, None
    for _ in range(2):
        target = ik.ToolTarget(aim + drop * UP, pitch, roll, tool_from_object[:3, 3])
        joints = ik.solve(model, target, ik.Limits.of(model, _LIMIT_MARGIN), joints)
        lowest = min(paths.collisions.lowest(np.append(joints, jaw))[0] for jaw in _JAW_ANGLES)
        drop += max(0.0, spot[2] + _JAW_CLEARANCE - lowest)
    assert joints is not None
    return Release(target, joints), drop


def _leans(
    model: ArmModel, shape: ObjectModel, tool_from_object: Array, pitches: Array, rolls: Array
) -> Array:
    """How far off flat the thing would be. The rolls run down the rows."""
    level, steep = (
        np.array([UP @ model.tool_pose(model.pointing(0, pitch, r))[:3, :3] for r in rolls[:, 0]])
        for pitch in (0.0, math.pi / 2)
    )
    ups = np.cos(pitches)[..., None] * level[:, None] + np.sin(pitches)[..., None] * steep[:, None]
    tops = tool_from_object[:3, :3] @ np.unique(shape.symmetries[:, :, 2], axis=0).T
    return np.asarray(np.arccos(np.minimum(1, (ups @ tops).max(axis=2))))
