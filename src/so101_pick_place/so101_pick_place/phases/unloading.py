"""Sets down whatever the jaws hold, knowing neither its shape nor how it sits in them."""

import itertools
import math

import numpy as np

from so101_core import ik
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array
from so101_core.joints import GRIPPER
from so101_core.ports import FreeMove, Scene
from so101_perception.scene.survey import require_table
from so101_pick_place.grasps.jaws import Jaws
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.landing import land

_REACHES = (0.22, 0.18, 0.26)  # m from the pan axis, at which the jaws can point down
_PANS = (0.0, 0.4, -0.4, 0.8, -0.8)  # rad; those first that need the least turning
_ROOM = 0.06  # m to the cube or the plate, for the open jaws and what they let go of
_PITCH = math.radians(80)  # short of straight down, which the wrist cannot keep at this height
_OVERHANG = 0.07  # m by which a thing may reach past the fingertips and still be landed slowly
_TIP_HEIGHT = 0.009  # m; about where the fingertips were when they took it
_WIDER = 0.25  # rad, to free it


def take_home(motion: PickMotion) -> bool:
    """With what has stopped the jaw. False if that turns out to have been the table."""
    jaws = Jaws(motion)
    jaws.take_over()
    motion.go_home()
    return jaws.take_over()


def land_aside(motion: PickMotion, scene: Scene, target: Array | None = None) -> float:
    """On the table, clear of what the scene shows and of the target.

    Returns the jaw's angle that frees it.
    """
    model, arm = motion.paths.model, motion.arm
    require_table(scene)
    spot, limits = _free_spot(motion, scene, target), ik.Limits.of(model, ik.GRASP_MARGIN)

    def over_spot(height: float) -> ik.ToolTarget:
        return ik.ToolTarget(spot + height * UP, _PITCH, model.level_roll, np.zeros(3))

    above = ik.nearest(model, over_spot(_TIP_HEIGHT + _OVERHANG), limits)
    motion.follow(motion.plan(FreeMove(arm.joints(), above)))
    opening = min(arm.joints()[GRIPPER] + _WIDER, model.upper[GRIPPER])
    end = ik.nearest(model, over_spot(0.0), limits, above)
    lowest = min(
        motion.paths.collisions.lowest(np.append(end, jaw))[0]
        for jaw in (arm.joints()[GRIPPER], opening)
    )
    way = motion.paths.line(arm.joints(), over_spot(spot[2] + _TIP_HEIGHT - lowest))
    land(motion, way, _OVERHANG)
    return float(opening)


def _free_spot(motion: PickMotion, scene: Scene, target: Array | None) -> Array:
    model, config = motion.paths.model, motion.config
    taken = [] if target is None else [(target, config.plate.size)]
    for pose, size in ((scene.cube, config.cube.size), (scene.plate, config.plate.size)):
        taken += [] if pose is None else [(pose[:3, 3], size)]
    for reach, pan in itertools.product(_REACHES, _PANS):
        spot = model.pan_axis * (1, 1, 0) + reach * model.outward(pan) + config.table.height * UP
        on_table = np.abs(spot[:2] - config.table.centre).max() < config.table.size / 2 - _ROOM
        rooms = (math.dist(spot[:2], at[:2]) - size / math.sqrt(2) for at, size in taken)
        if on_table and min(rooms, default=math.inf) >= _ROOM:
            return np.asarray(spot)
    raise OutOfReachError(
        "There is no room to set down what the jaws hold.", "Pull it out of them."
    )
