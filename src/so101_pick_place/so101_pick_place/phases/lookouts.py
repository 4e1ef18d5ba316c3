"""Poses from which the wrist camera looks down on a point, well above all that lies about."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from so101_core import ik
from so101_core.frames import Array, apply, length
from so101_core.joints import GRIPPER, PAN, ROLL
from so101_core.ports import Frame, FreeMove
from so101_pick_place.motion import PickMotion

ASIDE = (0.9, -0.9)  # rad of pan, in turn; the hand then hangs over another part of the table

_SWAYING = 0.08  # s after a move, until a picture is sharp
_HEADROOM = 0.06  # m above the table; twice the cube
_SELF_CLEARANCE = 0.01  # m between the arm's own parts, for the zeros' errors
_LIMIT_MARGIN = 0.1  # rad from the joints' stops, since the zeros may be unchecked
_PITCHES = np.radians([60, 45, 75, 30, 90, 15])  # those first at which the camera looks down
_FARTHER = (1.0, 1.25, 1.5)  # times the distance asked for, if no pose is safe there
_CLEAR_OF_THINGS = 0.025  # m; they may have been seen only from afar
_AIMED = 0.02  # m off the camera's axis, which leaves the point well within the picture
_STEEPEST_SLANT = math.radians(55)  # from straight down; beyond it a top tag is hard to read


def turn_aside(motion: PickMotion, pan: float) -> None:
    """From home to this pan, which shows the fixed camera what the arm has hidden."""
    pose = motion.paths.home.copy()
    pose[PAN] = pan
    motion.follow(motion.plan(FreeMove(motion.arm.joints(), pose)))


def sharp_frame(motion: PickMotion) -> tuple[Frame, Array]:
    """The wrist camera's first after a move, and the joints at its exposure."""
    wrist, delay = motion.ports.wrist, motion.config.pbvs.stamp_delay
    assert wrist is not None
    frame = wrist.next_frame(motion.clock.now() + delay + _SWAYING)
    return frame, motion.arm.joints_at(frame.stamp - delay)


def look_at(
    motion: PickMotion, point: Array, distance: float, roll: float, wary: bool = False
) -> bool:
    """Move until the camera has the point about this far ahead. False if no pose is safe.

    A wary pose is safe however the wrist is really rolled.
    """
    if (q := lookout(motion, point, distance, roll, wary)) is None:
        return False
    motion.clock.spent("planning")
    motion.follow(motion.plan(FreeMove(motion.arm.joints(), q)))
    return True


def look_from_afar(
    motion: PickMotion, point: Array, distances: Sequence[float], roll: float
) -> bool:
    """From the first of these that it can, since it cannot get far from what is by its base."""
    return any(look_at(motion, point, distance, roll) for distance in distances)


def lookout(
    motion: PickMotion, point: Array, distance: float, roll: float, wary: bool = False
) -> Array | None:
    """The five joints to which `look_at` would go."""
    model, here = motion.paths.model, motion.arm.joints()
    floor, limits = motion.config.table.height + _HEADROOM, ik.Limits.of(model, _LIMIT_MARGIN)
    if wary:
        limits.lower[ROLL] = limits.upper[ROLL] = roll
    turns = np.outer(np.arange(4 if wary else 1) * math.pi / 2, np.eye(6)[ROLL])
    for farther, pitch in itertools.product(_FARTHER, _PITCHES):
        aim = apply(motion.tool_from_camera(), (0, 0, distance * farther))
        q = ik.nearest(model, ik.ToolTarget(point, pitch, roll, aim), limits)
        aimed = length(apply(model.tool_pose(q), aim) - point) < _AIMED
        steep = -motion.camera_pose(q)[2, 2] > math.cos(_STEEPEST_SLANT)
        poses = np.append(q, here[GRIPPER]) + turns
        objections = (motion.paths.collisions.objection(p, floor, _SELF_CLEARANCE) for p in poses)
        if aimed and steep and not any(objections) and motion.is_clear(poses[0], _CLEAR_OF_THINGS):
            return q
    return None
