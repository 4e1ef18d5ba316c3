"""The Servoer: finds the cube in the wrist camera, and servos the open jaws around it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.errors import (
    MisalignedError,
    TagsLostError,
)
from so101_core.frames import UP, Array, cross
from so101_core.joints import PAN, ROLL
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, DescentResult, TagSource
from so101_core.workcell import Workcell
from so101_pbvs.descent import Descent, ServoProgress
from so101_pbvs.law import ServoLaw
from so101_perception.objects.tracker import CubeTracker
from so101_perception.scene.offsets import ALIGNED, UNALIGNED, Offsets, fit_offsets

_BLIND_RANGE = 0.045  # m; the tag leaves the picture as the jaws close in, and the rest is blind
_SEARCHES = 3  # tags that are lost so often will not be kept in view
_LOOK_TIME = 0.3  # s at each pose of a search, or several sharp frames
_RECENT = 0.1  # s; the first picture must be from the hover
# Outward, sideways and up from the first look, in metres.
_SEARCH_PATTERN = (
    (0, 0, 0),
    (0, 0, 0.04),
    (0.045, 0, 0.03),
    (0, 0.05, 0.03),
    (-0.045, 0, 0.03),
    (0, -0.05, 0.03),
)
# Metres and radians from the expected cube, beyond which the wrist camera is not believed.
_GROSS = 0.06, math.radians(22)
_GROSS_UNALIGNED = 0.12, math.radians(35)  # five wrong zeros add up to less


@dataclass
class _CubeInView:
    """The Tracker for the tagged cube."""

    cube: CubeTracker
    camera: TagSource
    stamp: float

    @property
    def pose(self) -> Array:
        return self.cube.cube

    @property
    def seen_from(self) -> Array:
        return self.cube.sightings[-1].joints

    def look(self) -> bool:
        frame = self.camera.next_tags(self.stamp)
        self.stamp = frame.stamp
        return self.cube.update(frame)


class VisualServo:
    def __init__(
        self,
        workcell: Workcell,
        clock: Clock,
        arm: Arm,
        camera: TagSource,
        progress: Callable[[ServoProgress], None] = lambda _progress: None,
    ) -> None:
        model, config, aligned = workcell.model, workcell.config, workcell.aligned
        self._uncertainty = ALIGNED if aligned else UNALIGNED
        self._gross = _GROSS if aligned else _GROSS_UNALIGNED
        self._model, self._config = model, config
        self._clock, self._arm, self._camera = clock, arm, camera
        self._descent = Descent(config, clock, arm, _BLIND_RANGE, progress)
        self._paths = PathPlanner(model, config)

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        deadline = self._clock.now() + self._config.pbvs.timeout
        start = self._arm.joints()
        tracker = CubeTracker(self._model, self._config, self._arm, cube)
        view = _CubeInView(tracker, self._camera, self._clock.now() - _RECENT)
        for _ in range(_SEARCHES):
            if not self._search(view, start, deadline):
                break
            self._require_agreement(tracker, cube)
            law = ServoLaw(self._model, self._config, cube, grasp)
            if self._descent.run(view, law, deadline):
                offsets = fit_offsets(self._model, tracker.undisturbed, cube, self._uncertainty)
                return DescentResult(tracker.cube, (offsets or Offsets()).joints)
        raise TagsLostError(
            f"The wrist camera {'lost' if tracker.sightings else 'cannot find'} the cube's tags.",
            "Check its focus and the light, and that nothing covers the lens or the cube.",
        )

    def _require_agreement(self, tracker: CubeTracker, expected: Array) -> None:
        first = tracker.sightings[0]
        seen = self._model.camera_pose(first.joints) @ first.camera_from_cube
        gap = math.dist(seen[:3, 3], expected[:3, 3])
        tilt = math.acos(min(1.0, float(seen[:3, 2] @ expected[:3, 2])))
        if gap > self._gross[0] or tilt > self._gross[1]:
            raise MisalignedError(
                f"The wrist camera finds the cube {gap * 1e3:.0f} mm and {math.degrees(tilt):.0f} "
                "deg from where it was expected, so the arm did not descend.",
                "Unless the cube was moved, tighten the wrist camera and run 'so101 align'.",
            )

    def _search(self, view: _CubeInView, start: Array, deadline: float) -> bool:
        tool, outward = self._model.tool_pose(start), self._model.outward(start[PAN])
        for offset in _SEARCH_PATTERN:
            spot = tool[:3, 3] + np.array(offset) @ [outward, cross(UP, outward), UP]
            target = ik.ToolTarget(spot, self._model.pitch(start), start[ROLL], np.zeros(3))
            if any(offset) or view.cube.sightings:
                goal = ik.nearest(self._model, target, ik.Limits.of(self._model), start)
                if self._paths.collisions.touching(goal):
                    continue
                self._arm.follow(self._paths.timed([self._arm.joints(), goal]))
            until = self._clock.now() + _LOOK_TIME
            while view.stamp < until:
                if view.look():
                    return True
            if self._clock.now() > deadline:
                break
        return False
