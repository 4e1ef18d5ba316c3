"""A Servoer that does not look: for things without tags, and as a baseline for the visual servo."""

import numpy as np

from so101_core import ik
from so101_core.frames import Array
from so101_core.joints import PAN
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, DescentResult

_STANDOFF = 0.055  # m back along the jaws, where the visual servo also lines up
_PACE = 0.35  # of the configured speed from there on, so that a touch is a light one


class OpenLoop:
    def __init__(self, paths: PathPlanner, arm: Arm) -> None:
        self._paths, self._arm = paths, arm

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        model = self._paths.model
        for back, pace in ((_STANDOFF, 1.0), (0.0, _PACE)):
            q = self._arm.joints()
            pitch, roll = model.pitch_of(grasp[:3, 2], q[PAN]), model.roll_toward(q, grasp[:3, 0])
            target = ik.ToolTarget(grasp[:3, 3] - back * grasp[:3, 2], pitch, roll, np.zeros(3))
            self._arm.follow(self._paths.timed([q, *self._paths.line(q, target)], pace))
        return DescentResult(cube, np.zeros(5))
