"""Works the gripper, and judges the grasp by the jaw's angle, load and current."""

import math

from so101_core.errors import BlockedError, DroppedError, EmptyGraspError
from so101_core.holding import JawProbe
from so101_core.joints import FIRMEST_GRIP, GAP_PER_RADIAN, GRIPPER
from so101_hardware.bus import sts3215 as sts
from so101_pick_place.run import Run

FIRMER = "Raise arm.grip_effort, or put tape on the pads."

_NARROWEST, _WIDEST = 0.5, 1.6  # of a cube's size; held by its edges it is 1.41 wide
_NEAR, _STILL = 0.06, 0.01
_PATIENCE = 0.9
"""Seconds for which a jaw that is known to be late must stand still to have stopped."""
_LONGEST_WAIT = 6.0
_FREED = 0.07


class Jaws:
    def __init__(self, run: Run) -> None:
        self._run, self._arm, self._clock = run, run.arm, run.clock
        self._shut = float(run.model.lower[GRIPPER])
        self._effort: float | None = None
        self._opening = self._shut
        self.carrying = False
        """Whether they hold the cube, at a pose that is known."""
        self._inherited = False

    @property
    def laden(self) -> bool:
        """Whether they hold anything, so that they must not open in mid-air."""
        return self.carrying or self._inherited

    def take_over(self) -> None:
        """Grip what they were found to hold. They are laden unless they can shut."""
        self._inherited = True
        self._arm.grip(self._shut)
        self._inherited = JawProbe(self._arm, self._clock, self._run.model).meets_something()
        self._arm.start_grip(self._shut)  # so that they shut if it slips

    def grip_harder(self) -> None:
        self._effort = min(FIRMEST_GRIP, 1.8 * (self._effort or self._run.config.arm.grip_effort))

    def tighten(self) -> None:
        """A firm grip lasts by the gear's friction, and is lost as soon as the cube shifts."""
        if self._effort is not None:
            self._arm.grip(self._shut, self._effort)

    def open(self, angle: float) -> None:
        self.carrying = self._inherited = False
        found = self._arm.grip(angle).position
        if abs(found - angle) > _NEAR:
            self._late(f"The jaw stood {math.degrees(abs(found - angle)):.0f} deg short of open.")
            if self._wait(angle) < angle - 3 * _NEAR:
                raise BlockedError("The jaws do not open. Clear them, or run 'so101 doctor'.")

    def let_go(self, angle: float) -> None:
        """Returns as soon as the cube is free, with the jaw still opening."""
        free, end = self._angle() + _FREED, self._clock.now() + 0.25
        self.carrying = self._inherited = False
        self._arm.start_grip(angle)
        self._opening = angle
        while self._angle() < min(free, angle - _NEAR):
            if self._clock.now() > end:
                return self.open(angle)
            self._clock.sleep(0.02)
        return None

    def finish_opening(self) -> None:
        if self._angle() < self._opening - _NEAR:
            self.open(self._opening)

    def close(self) -> None:
        """Raises unless the jaws then press on something as wide as the cube."""
        start = self._angle()
        stopped = self._arm.grip(self._shut, self._effort).position
        empty = self._gap(stopped) < _NARROWEST
        if not empty and (self._run.has_met("gripper_timing") or not self._pressing(start)):
            if stopped - self._wait(self._shut) > _NEAR:
                self._late(f"The jaw paused at {math.degrees(stopped):.0f} deg as it closed.")
            self._arm.grip(self._shut, self._effort)
        if not self._pressing(start):
            efforts, size = self._arm.efforts(), self._run.config.cube.size
            raise EmptyGraspError(
                f"The jaws closed on nothing like the cube: they are "
                f"{self._gap(self._angle()) * size * 1e3:.0f} mm apart, at "
                f"{abs(efforts.duties[GRIPPER]):.0%} load and {efforts.currents[GRIPPER]:.2f} A. "
                "Check that the cube lies still, and that the wrist camera sits tight on its mount."
            )
        self.carrying = True

    def require_cube(self) -> None:
        if self._gap(self._angle()) < _NARROWEST:
            self.carrying = self._inherited = False
            raise DroppedError(f"The cube slipped from the jaws. {FIRMER}")

    def _angle(self) -> float:
        return float(self._arm.joints()[GRIPPER])

    def _gap(self, angle: float) -> float:
        return (angle - self._shut) * GAP_PER_RADIAN / self._run.config.cube.size

    def _pressing(self, start: float) -> bool:
        angle, efforts = self._angle(), self._arm.efforts()
        duty, current = -efforts.duties[GRIPPER], efforts.currents[GRIPPER]
        # Some servos cannot measure their current, and a light grip draws under one count.
        measurable = efforts.currents[:GRIPPER].any() and duty > 0.1
        powered = sts.draws_current(duty, efforts.volts, current) or not measurable
        closed = _NARROWEST <= self._gap(angle) <= _WIDEST and start - angle > _NEAR
        return bool(closed and duty > 0.015 and powered)

    def _wait(self, goal: float) -> float:
        """Until the jaw is there or has stopped. Returns its angle."""
        self._run.stand_still()
        clock, last = self._clock, self._angle()
        moved = began = clock.now()
        while clock.now() < min(moved + _PATIENCE, began + _LONGEST_WAIT):
            clock.sleep(0.05)
            if abs((angle := self._angle()) - goal) < _NEAR:
                break
            if abs(angle - last) > _STILL:
                last, moved = angle, clock.now()
        return self._angle()

    def _late(self, evidence: str) -> None:
        if not self._run.has_met("gripper_timing"):
            self._run.note("gripper_timing", evidence)
