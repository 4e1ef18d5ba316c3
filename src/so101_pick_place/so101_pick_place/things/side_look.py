"""A look from the side. From above, a ball and a disc, or a roller and a brick, look alike."""

import itertools
import math

import numpy as np

from so101_core import ik
from so101_core.errors import BlockedError, OutOfReachError
from so101_core.frames import UP, Array, apply, cross, length
from so101_core.joints import GRIPPER, ROLL
from so101_core.ports import FreeMove
from so101_core.solids import Solid
from so101_pick_place.motion import PickMotion

_PITCHES = np.radians([-5, 10, 25, 45, 65, 85, 100])
_ROLLS = (0.0, 0.8, -0.8, 1.5, -1.5)  # rad from level
_DISTANCES = (0.14, 0.19)  # m from the camera; the jaws then hide nothing, and details show
_FLATTEST = math.radians(62)  # from straight down; a lower view is mostly of other things
_HEADROOM = 0.04  # m from the arm to the table
_CLEAR_OF_THINGS = 0.02  # m; they may have been seen only from afar
_SELF_CLEARANCE = 0.008  # m between the arm's own parts
_LIMIT_MARGIN = 0.06  # rad from the joints' stops
_AIMED = 0.02  # m off the camera's axis, which leaves the thing well within the picture
_TURN_COST = 0.12  # e-folds of contrast for each radian of roll, which takes time
_ANY_VIEW = 0.001  # m of contrast that a new view is worth, since a third shape may be the true one
_MOST_TRIES = 60  # bounds the planning time
_AROUND = np.linspace(0, math.tau, 24, endpoint=False)


def go_to_side(motion: PickMotion, solid: Solid, rival: Solid, earlier: Array) -> bool:
    """To where the two shapes' outlines differ most, away from the `earlier` lines of sight.

    False if no such pose is safe.
    """
    model, here, centre = motion.paths.model, motion.arm.joints(), solid.pose[:3, 3]
    options = []
    for pitch, turn in itertools.product(_PITCHES.tolist(), _ROLLS):
        q = model.pointing(model.pan_toward(centre), pitch, model.level_roll + turn)
        if -(axis := model.camera_pose(q)[:3, 2])[2] > math.cos(_FLATTEST):
            novelty = math.sqrt(1 - min(1.0, float(np.abs(earlier @ axis).max())) ** 2)
            worth = novelty * (_contrast(solid, rival, axis) + _ANY_VIEW)
            worth *= math.exp(-_TURN_COST * abs(q[ROLL] - here[ROLL]))
            options.append((-worth, pitch, float(q[ROLL])))
    limits, floor = ik.Limits.of(model, _LIMIT_MARGIN), motion.config.table.height + _HEADROOM
    tries = itertools.product(sorted(options), _DISTANCES)
    for (_, pitch, roll), distance in itertools.islice(tries, _MOST_TRIES):
        aim = apply(model.tool_from_camera(), (0, 0, distance + max(solid.size) / 3))
        q = ik.nearest(model, ik.ToolTarget(centre, pitch, roll, aim), limits)
        pose = np.append(q, here[GRIPPER])
        if (
            length(apply(model.tool_pose(q), aim) - centre) < _AIMED
            and not motion.paths.collisions.objection(pose, floor, _SELF_CLEARANCE)
            and motion.is_clear(pose, _CLEAR_OF_THINGS)
            and not _is_hidden(motion, solid, model.camera_pose(q)[:3, 3])
        ):
            try:
                way = motion.plan(FreeMove(here, q))
            except (BlockedError, OutOfReachError):
                continue
            motion.clock.spent("planning")
            motion.follow(way)
            return True
    return False


def _contrast(solid: Solid, rival: Solid, axis: Array) -> float:
    """Metres by which their outlines differ along this line of sight, wherever each lies."""
    across = cross(axis, UP + 1e-3)
    across /= length(across)
    waves = np.column_stack([np.cos(_AROUND), np.sin(_AROUND)])
    normals = waves @ [across, cross(axis, across)]
    gaps = solid.reach(normals) - rival.reach(normals)
    return float(np.std(gaps - waves @ (waves.T @ gaps) * 2 / len(gaps)))


def _is_hidden(motion: PickMotion, solid: Solid, eye: Array) -> bool:
    sight = np.linspace(solid.base + solid.height / 4 * UP, eye, 16)
    others = [each for each in motion.obstacles if not each.covers(solid.base)]
    return any(
        p[2] < each.top and each.covers(p, solid.width / 4) for each in others for p in sight
    )
