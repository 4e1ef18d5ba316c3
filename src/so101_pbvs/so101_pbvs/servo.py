"""The Servoer: finds the cube in the wrist camera, and servos the open jaws around it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.errors import (
    BlockedError,
    MisalignedError,
    OutOfReachError,
    So101Error,
    TagsLostError,
)
from so101_core.frames import UP, Array, cross
from so101_core.joints import PAN, ROLL
from so101_core.paths import PathPlanner
from so101_core.ports import Arm, Clock, DescentResult, TagSource
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell
from so101_pbvs.law import STANDOFF, ServoLaw
from so101_perception.objects.tracker import CubeTracker
from so101_perception.scene.offsets import ALIGNED, UNALIGNED, Offsets, fit_offsets


@dataclass(frozen=True)
class ServoProgress:
    distance: float
    tags_visible: bool
    picture_age: float


_BLIND_RANGE = 0.045  # m; the tag leaves the picture as the jaws close in, and the rest is blind
_FLICKER = 0.15  # s without tags, or a few frames, before the descent waits for them
_LOST_AFTER = 0.8  # s without tags, before the arm goes looking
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
_SETTLED_FOR = 0.08  # s within the tolerance, or two frames, so that no swing through it counts
# Friction or a light touch on the table can hold the jaws a little off, which still grasps.
_NEAR_ENOUGH = 0.006  # m, to which the tolerance widens
_PATIENCE = 0.6  # s in which it does
_PROGRESS = 0.002  # m; more than the estimate scatters
_NO_PROGRESS = 1.5  # s; longer than the driver's trim takes to free a joint
_SHORTEST_CYCLE = 0.02  # s; two cycles of the driver
_LONGEST_CYCLE = 0.12  # s, so that a late picture causes no leap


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
        self._clock, self._arm, self._camera, self._progress = clock, arm, camera, progress
        self._paths = PathPlanner(model, config)
        self._stamp = 0.0

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        deadline = self._clock.now() + self._config.pbvs.timeout
        start = self._arm.joints()
        tracker = CubeTracker(self._model, self._config, self._arm, cube)
        self._stamp = self._clock.now() - _RECENT
        for _ in range(_SEARCHES):
            if not self._search(tracker, start, deadline):
                break
            self._require_agreement(tracker, cube)
            law = ServoLaw(self._model, self._config, cube, grasp)
            if self._descend(tracker, law, deadline):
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

    def _look(self, tracker: CubeTracker) -> bool:
        frame = self._camera.next_tags(self._stamp)
        self._stamp = frame.stamp
        return tracker.update(frame)

    def _search(self, tracker: CubeTracker, start: Array, deadline: float) -> bool:
        tool, outward = self._model.tool_pose(start), self._model.outward(start[PAN])
        for offset in _SEARCH_PATTERN:
            spot = tool[:3, 3] + np.array(offset) @ [outward, cross(UP, outward), UP]
            target = ik.ToolTarget(spot, self._model.pitch(start), start[ROLL], np.zeros(3))
            if any(offset) or tracker.sightings:
                goal = ik.nearest(self._model, target, ik.Limits.of(self._model), start)
                if self._paths.collisions.touching(goal):
                    continue
                self._arm.follow(self._paths.timed([self._arm.joints(), goal]))
            until = self._clock.now() + _LOOK_TIME
            while self._stamp < until:
                if self._look(tracker):
                    return True
            if self._clock.now() > deadline:
                break
        return False

    def _descend(self, tracker: CubeTracker, law: ServoLaw, deadline: float) -> bool:
        """Servo until the jaws have settled (True) or the tags are lost too far out (False)."""
        command, visible = self._arm.joints()[:5], True
        last = last_seen = unsettled = far = progressed = self._clock.now()
        seen_from = best = math.inf
        while True:
            now = self._clock.now()
            gap = law.gap(self._arm.joints(), tracker.cube)
            self._progress(ServoProgress(gap.distance, visible, now - self._stamp))
            if visible:
                last_seen = now
                seen_from = law.gap(tracker.sightings[-1].joints, tracker.cube).distance
            lost = seen_from > _BLIND_RANGE and now - last_seen > _FLICKER
            if lost and now - last_seen > _LOST_AFTER:
                return False
            far = now if gap.distance > _NEAR_ENOUGH else far
            near = max(self._config.pbvs.tolerance, _NEAR_ENOUGH * (now - far) / _PATIENCE)
            unsettled = now if gap.distance > near else unsettled
            if now - unsettled >= _SETTLED_FOR:
                return True
            if abs(gap.distance - best) > _PROGRESS:
                best, progressed = gap.distance, now
            if now - progressed > _NO_PROGRESS or now > deadline:
                commanded = law.gap(command, tracker.cube).distance
                raise self._stuck(commanded, gap.distance, late=now > deadline)

            dt, last = float(np.clip(now - last, _SHORTEST_CYCLE, _LONGEST_CYCLE)), now
            keep_back = min(gap.along, STANDOFF) if lost else 0.0
            command = law.step(command, self._arm.joints(), tracker.cube, dt, keep_back)
            self._clock.spent("servoing")
            # Aiming past the next cycle keeps the arm moving if that one is late.
            self._arm.stream(Trajectory(np.array([1.5 * dt + _SHORTEST_CYCLE]), command[None]))
            visible = self._look(tracker)

    def _stuck(self, commanded: float, measured: float, late: bool) -> So101Error:
        if late:
            return (OutOfReachError if commanded > _NEAR_ENOUGH else BlockedError)(
                f"The jaws are still {measured * 1e3:.0f} mm from the grasp after "
                f"{self._config.pbvs.timeout:g} s.",
                "Unless something held them up, raise pbvs.timeout or pbvs.speed.",
            )
        if commanded > _NEAR_ENOUGH:
            return OutOfReachError(
                f"The jaws get no nearer than {measured * 1e3:.0f} mm to the cube that the wrist "
                "camera sees.",
                "Move the cube toward the middle of the table.",
            )
        return BlockedError(
            f"Something holds the jaws {measured * 1e3:.0f} mm from the grasp.",
            "Clear the table around the cube.",
        )
