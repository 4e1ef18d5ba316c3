"""Looks over the whole table with the wrist camera, for an arm that has no fixed one.

The jaws hide much of each picture, and each mount another part. So the poses are chosen by what
the model says they show.
"""

import itertools
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.frames import UP, Array, apply
from so101_core.joints import GRIPPER, ROLL
from so101_core.layout import CUBE_REACH
from so101_core.ports import FreeMove, Lens
from so101_perception.things.views import View, arm_boxes
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import lookout

_OUT_OF_VIEW = 1.1  # rad, to which an empty jaw opens to leave the picture
_DISTANCE = 0.3  # m from the camera; the most at which a small thing can be made out
_NEARER = (1.0, 0.7, 0.5)  # of that, in turn; the arm cannot get so far from what is by its base
_REACHES = (0.1, 0.17, 0.25, 0.33)  # m from the pan axis, of the points that may be aimed at
_ROLLS = (0.0, 1.2, -1.2)  # rad from level; a roll takes the jaws off what they hid
_PANS = np.linspace(-1.5, 1.5, 13)  # rad
_WIDEST = 1.6  # rad of pan to each side, within which things may lie
_CELL = 0.015  # m between the places that are to be seen
_AROUND = 0.025  # m around each, which must show too
_SHRINK = 4  # pixels to one of the mask's
_LEAST_GAIN = 0.004  # of all places; a pose that adds fewer is not worth its time
_STOP_COST = 1.5  # rad of travel that take as long as a stop and a look


def over_the_table(motion: PickMotion, carried: Array | None) -> Iterator[Array]:
    """Yields at each pose the point that it is aimed at. `carried` are points in the tool."""
    assert motion.ports.wrist is not None
    jaw = float(motion.arm.joints()[GRIPPER]) if carried is not None else _OUT_OF_VIEW
    if carried is None:
        motion.arm.start_grip(jaw)
    lens, places = motion.ports.wrist.next_frame(-np.inf).lens, _places(motion)
    poses, aims = _lookouts(motion, jaw)
    shows = np.array([_shown(motion, q, lens, places, carried) for q in poses])
    motion.clock.spent("things")
    unseen = np.ones(len(places), bool)
    while len(poses) and (gains := (shows & unseen).mean(axis=1)).max() > _LEAST_GAIN:
        here = motion.arm.joints()
        travels = np.abs(poses - here)[:, :GRIPPER].max(axis=1)
        best = int(np.argmax(gains / (_STOP_COST + travels)))
        motion.follow(motion.plan(FreeMove(here, poses[best, :GRIPPER], jaw=jaw)))
        unseen &= ~shows[best]
        yield aims[best]


def _places(motion: PickMotion) -> Array:
    model, table = motion.paths.model, motion.config.table
    steps = np.arange(-table.size / 2, table.size / 2, _CELL)
    grid = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2) + table.centre
    x, y = (grid - model.pan_axis[:2]).T
    reach = np.hypot(x, y)
    within = (reach > CUBE_REACH[0]) & (reach < CUBE_REACH[1]) & (abs(np.arctan2(y, x)) < _WIDEST)
    return np.pad(grid[within], ((0, 0), (0, 1)), constant_values=table.height)


def _lookouts(motion: PickMotion, jaw: float) -> tuple[Array, Array]:
    """Six joints each, and their aims. One straight ahead gives the others, by the pan alone."""
    model, poses, aims = motion.paths.model, [], []
    axis = model.pan_axis * (1, 1, 0) + motion.config.table.height * UP
    for reach, turn in itertools.product(_REACHES, _ROLLS):
        spot, roll = axis + reach * model.outward(0), model.level_roll + turn
        found = (lookout(motion, spot, share * _DISTANCE, roll) for share in _NEARER)
        if (ahead := next((q for q in found if q is not None), None)) is None:
            continue
        for pan in _PANS:
            q = np.append(ahead, jaw) + pan * np.eye(6)[0]
            within = model.lower[0] < q[0] < model.upper[0]
            if within and not motion.paths.collisions.objection(q, axis[2]):
                poses.append(q)
                aims.append(axis + reach * model.outward(pan))
    return np.array(poses), np.array(aims)


def _shown(
    motion: PickMotion, q: Array, lens: Lens, places: Array, carried: Array | None
) -> NDArray[np.bool_]:
    model, size = motion.paths.model, (lens.height // _SHRINK, lens.width // _SHRINK)
    matrix = np.diag([1 / _SHRINK, 1 / _SHRINK, 1]) @ lens.rectified
    view = View(np.empty((*size, 0), np.uint8), matrix, motion.camera_pose(q))
    hiding = arm_boxes(model, q, 0.0, ROLL + 1)
    if carried is not None:
        hiding.append(apply(model.tool_pose(q), carried))
    free = np.pad(~view.mask(hiding), 1).astype(np.uint8)
    room = view.values_at(cv2.distanceTransform(free, cv2.DIST_L2, 3)[1:-1, 1:-1], places)
    depths = np.maximum((places - view.eye) @ view.pose[:3, 2], 1e-3)
    return np.asarray((room > _AROUND * matrix[0, 0] / depths) & (depths < 1.4 * _DISTANCE))
