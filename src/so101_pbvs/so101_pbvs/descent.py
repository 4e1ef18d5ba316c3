"""The visual servo's loop: one step of the law for each picture, until the jaws have settled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from so101_core.config import Config
from so101_core.errors import BlockedError, OutOfReachError, So101Error
from so101_core.frames import Array
from so101_core.ports import Arm, Clock
from so101_core.trajectory import Trajectory
from so101_pbvs.law import STANDOFF, ServoLaw

_FLICKER = 0.15  # s without a sighting, or a few frames, before the descent waits for one
_LOST_AFTER = 0.8  # s without one, before it gives up
_SETTLED_FOR = 0.08  # s within the tolerance, or two frames, so that no swing through it counts
# Friction or a light touch on the table can hold the jaws a little off, which still grasps.
_NEAR_ENOUGH = 0.006  # m, to which the tolerance widens
_PATIENCE = 0.6  # s in which it does
_PROGRESS = 0.002  # m; more than the estimate scatters
_NO_PROGRESS = 1.5  # s; longer than the driver's trim takes to free a joint
_SHORTEST_CYCLE = 0.02  # s; two cycles of the driver
_LONGEST_CYCLE = 0.12  # s, so that a late picture causes no leap


@dataclass(frozen=True)
class ServoProgress:
    distance: float
    tags_visible: bool
    picture_age: float


class Tracker(Protocol):
    @property
    def pose(self) -> Array:
        """Of what it follows, in base_link by way of the measured joints."""

    @property
    def stamp(self) -> float:
        """Of the last picture."""

    @property
    def seen_from(self) -> Array:
        """The joints of the last picture that showed it."""

    def look(self) -> bool:
        """Whether the next picture shows it."""


@dataclass(frozen=True)
class Descent:
    config: Config
    clock: Clock
    arm: Arm
    blind_range: float
    """Metres from the grasp, within which the rest may be done blind."""
    progress: Callable[[ServoProgress], None] = lambda _progress: None

    def run(self, tracker: Tracker, law: ServoLaw, deadline: float) -> bool:
        """Servo until the jaws have settled (True) or it is lost too far out (False)."""
        command, visible = self.arm.joints()[:5], True
        last = last_seen = unsettled = far = progressed = self.clock.now()
        seen_from = best = math.inf
        while True:
            now = self.clock.now()
            gap = law.gap(self.arm.joints(), tracker.pose)
            self.progress(ServoProgress(gap.distance, visible, now - tracker.stamp))
            if visible:
                last_seen = now
                seen_from = law.gap(tracker.seen_from, tracker.pose).distance
            lost = seen_from > self.blind_range and now - last_seen > _FLICKER
            if lost and now - last_seen > _LOST_AFTER:
                return False
            far = now if gap.distance > _NEAR_ENOUGH else far
            near = max(self.config.pbvs.tolerance, _NEAR_ENOUGH * (now - far) / _PATIENCE)
            unsettled = now if gap.distance > near else unsettled
            if now - unsettled >= _SETTLED_FOR:
                return True
            if abs(gap.distance - best) > _PROGRESS:
                best, progressed = gap.distance, now
            if now - progressed > _NO_PROGRESS or now > deadline:
                commanded = law.gap(command, tracker.pose).distance
                raise self._stuck(commanded, gap.distance, late=now > deadline)

            dt, last = float(np.clip(now - last, _SHORTEST_CYCLE, _LONGEST_CYCLE)), now
            keep_back = min(gap.along, STANDOFF) if lost else 0.0
            command = law.step(command, self.arm.joints(), tracker.pose, dt, keep_back)
            self.clock.spent("servoing")
            # Aiming past the next cycle keeps the arm moving if that one is late.
            self.arm.stream(Trajectory(np.array([1.5 * dt + _SHORTEST_CYCLE]), command[None]))
            visible = tracker.look()

    def _stuck(self, commanded: float, measured: float, late: bool) -> So101Error:
        if late:
            return (OutOfReachError if commanded > _NEAR_ENOUGH else BlockedError)(
                f"The jaws are still {measured * 1e3:.0f} mm from the grasp after "
                f"{self.config.pbvs.timeout:g} s.",
                "Unless something held them up, raise pbvs.timeout or pbvs.speed.",
            )
        if commanded > _NEAR_ENOUGH:
            return OutOfReachError(
                f"The jaws get no nearer than {measured * 1e3:.0f} mm to what the wrist "
                "camera sees.",
                "Move it toward the middle of the table.",
            )
        return BlockedError(
            f"Something holds the jaws {measured * 1e3:.0f} mm from the grasp.",
            "Clear the table around it.",
        )
