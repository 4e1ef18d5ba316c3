"""A Servoer that does not look: for things without tags, and as a baseline for the visual servo."""

import numpy as np

from so101_core import ik
from so101_core.frames import Array
from so101_core.joints import PAN
from so101_core.ports import DescentResult
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.landing import land

_STANDOFF = 0.055  # m back along the jaws, where the visual servo also lines up
_PACE = 0.35  # of the configured speed from there on, so that a touch is a light one
_UNSEEN_STRETCH = 0.013  # m in which the table may be met, where no wrist camera has measured it


class OpenLoop:
    def __init__(self, motion: PickMotion) -> None:
        self._motion = motion

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        motion = self._motion
        arm, paths, model = motion.arm, motion.paths, motion.paths.model
        for back, pace in ((_STANDOFF, 1.0), (0.0, _PACE)):
            q = arm.joints()
            pitch, roll = model.pitch_of(grasp[:3, 2], q[PAN]), model.roll_toward(q, grasp[:3, 0])
            target = ik.ToolTarget(grasp[:3, 3] - back * grasp[:3, 2], pitch, roll, np.zeros(3))
            way = paths.line(q, target)
            if back or motion.has_wrist_camera:
                arm.follow(paths.timed([q, *way], pace))
            else:
                land(motion, way, _UNSEEN_STRETCH)
        return DescentResult(cube, np.zeros(5))
