"""Finds the plate with the wrist camera alone."""

import math

from so101_core.frames import Array, apply
from so101_core.joints import ROLL
from so101_perception.objects.plate import PlateFinder
from so101_perception.things.views import arm_boxes
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import look_from_afar, sharp_frame

_PADDING = 0.004  # m around the jaws
_WHOLE = 0.8  # of its outline; what shows less may be a corner of another dark thing
_DISTANCES = (0.26, 0.2)  # m from the camera, at which the whole plate is in the picture
_SAME = 0.03  # m between two sightings of one thing


class PlateLookout:
    def __init__(self, motion: PickMotion, carried: Array | None) -> None:
        """`carried` are the points of what the jaws hold, in the tool."""
        self._motion, self._carried = motion, carried
        self._finder = PlateFinder(motion.config)
        self._rejected: list[Array] = []

    def find(self) -> Array | None:
        """Its pose, if it shows from here. What shows only in part is looked at from above."""
        motion = self._motion
        plate, shown = self._sight()
        if plate is None or shown >= _WHOLE:
            return plate
        centre, roll = plate[:3, 3], motion.paths.model.level_roll
        if any(math.dist(centre, other) < _SAME for other in self._rejected):
            return None
        if not look_from_afar(motion, centre, _DISTANCES, roll):
            return plate
        if (again := self._sight()[0]) is None:
            self._rejected.append(centre)
        return again

    def _sight(self) -> tuple[Array | None, float]:
        motion, model = self._motion, self._motion.paths.model
        frame, q = sharp_frame(motion)
        hiding = arm_boxes(model, q, _PADDING, ROLL + 1)
        if self._carried is not None:
            hiding.append(apply(model.tool_pose(q), self._carried))
        found = self._finder.sight(frame, motion.camera_pose(q), hiding)
        motion.clock.spent("scene")
        return found
