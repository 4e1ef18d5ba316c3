"""Works the gripper, and judges the grasp by the jaw's angle, load and current."""

import math

from so101_core.errors import BlockedError, DroppedError, EmptyGraspError
from so101_core.frames import UP
from so101_core.holding import THINNEST, JawProbe
from so101_core.joints import FIRMEST_GRIP, GAP_PER_RADIAN, GRIPPER
from so101_hardware.bus import sts3215 as sts
from so101_pick_place.motion import PickMotion
from so101_pick_place.objects.base import ObjectType

FIRMER = "Raise arm.grip_effort, or put tape on the pads."

_NARROWEST = 0.5  # of a thing's width; the pads bend, and its size may be configured roughly
_WIDEST = 1.6  # of its longer side; a square that is held by its edges is 1.41 wide
_NEAR = 0.06  # rad from its goal, at which the jaw counts as there; several times its backlash
_STILL = 0.01  # rad; a jaw that moves less between two readings stands
_PATIENCE = 0.9  # s for which a jaw that is known to be late must stand still to have stopped
_LONGEST_WAIT = 6.0  # s; bounds the wait for a jaw that creeps
_FREED = 0.07  # rad of opening, or 6 mm, after which nothing is held
_FREEING_TIME = 0.25  # s that a sound jaw takes for that at most
_FIRMER_AFTER_A_SLIP = 1.8  # times; two slips then take the default to the firmest grip
_FEELING = 0.2  # N*m; enough to push a thing along, and under 3 N at the fingertip
_SHORT_OF_IT = 0.005  # m; more than a thing's width is measured wrongly by
_RISE = 0.003  # m; about the arm's error in height
_MOST_RISES = 2  # more would leave a low thing behind
_LEAST_DUTY = 0.015  # that a jaw shows while it presses at all
_MEASURABLE_DUTY = 0.1  # below which the current is under one count


class Jaws:
    """It keeps no state of its own: how firm and how patient it is follows from the journal."""

    def __init__(self, motion: PickMotion, effort: float | None = None) -> None:
        """`effort` is in place of the configured N*m."""
        self._usual = effort
        self._motion, self._arm, self._clock = motion, motion.arm, motion.clock
        self._journal, self._closed = motion.journal, float(motion.model.lower[GRIPPER])

    def gap(self) -> float:
        """Metres between the pads."""
        return self._gap_at(self._angle())

    def take_over(self) -> bool:
        """Grip whatever is between them. Returns whether there is something."""
        self._arm.grip(self._closed)
        laden = JawProbe(self._arm, self._clock, self._motion.model).meets_something()
        self._arm.start_grip(self._closed)  # so that they close if it slips
        return laden

    def tighten(self) -> None:
        """A firm grip lasts by the gear's friction, and is lost as soon as the thing shifts."""
        if self._journal.count("slip"):
            self._arm.grip(self._closed, self._effort())

    def open(self, angle: float) -> None:
        found = self._arm.grip(angle).position
        if abs(found - angle) > _NEAR:
            self._late(f"The jaw stood {math.degrees(abs(found - angle)):.0f} deg short of open.")
            if self._wait(angle) < angle - 3 * _NEAR:
                raise BlockedError("The jaws do not open.", "Clear them, or run 'so101 doctor'.")

    def let_go(self, angle: float) -> None:
        """Returns as soon as the thing is free, with the jaw still opening."""
        free, end = self._angle() + _FREED, self._clock.now() + _FREEING_TIME
        self._arm.start_grip(angle)
        while self._angle() < min(free, angle - _NEAR):
            if self._clock.now() > end:
                return self.open(angle)
            self._clock.sleep(0.02)
        return None

    def finish_opening(self, angle: float) -> None:
        if self._angle() < angle - _NEAR:
            self.open(angle)

    def close(self, kind: ObjectType, by_the_table: float | None = None) -> None:
        """Raises unless the jaws then press on something as wide as this.

        `by_the_table` is the width of a thing so low that the jaw may close on the table instead.
        At its full effort it would wedge the hand up there, so it first feels its way.
        """
        start = self._angle()
        for _ in range(_MOST_RISES if by_the_table else 0):
            stopped = self._arm.grip(self._closed, _FEELING).position
            if self._gap_at(stopped) < (by_the_table or 0.0) + _SHORT_OF_IT:
                break
            self._motion.move_by(_RISE * UP)
        stopped = self._arm.grip(self._closed, self._effort()).position
        empty = self._gap_at(stopped) < _widths(kind)[0]
        known_to_be_late = self._journal.count("gripper_timing")
        if not empty and (known_to_be_late or not self._pressing(kind, start)):
            if stopped - self._wait(self._closed) > _NEAR:
                self._late(f"The jaw paused at {math.degrees(stopped):.0f} deg as it closed.")
            self._arm.grip(self._closed, self._effort())
        if not self._pressing(kind, start):
            efforts = self._arm.efforts()
            raise EmptyGraspError(
                f"The jaws closed on nothing like the {kind.model.name}: they are "
                f"{self.gap() * 1e3:.0f} mm apart, at {abs(efforts.duties[GRIPPER]):.0%} load and "
                f"{efforts.currents[GRIPPER]:.2f} A.",
                "Check that the cube lies still, and that the wrist camera sits tight on its mount."
                if kind.tagged
                else "Check where it lies, and run 'so101 align' if the arm went elsewhere.",
            )

    def require_held(self, kind: ObjectType) -> None:
        if self.gap() < _widths(kind)[0]:
            raise DroppedError(f"The {kind.model.name} slipped from the jaws.", FIRMER)

    def _effort(self) -> float | None:
        """None is the configured one."""
        slips = self._journal.count("slip")
        if not slips and self._usual is None:
            return None
        usual = self._usual or self._motion.config.arm.grip_effort
        return min(FIRMEST_GRIP, usual * _FIRMER_AFTER_A_SLIP**slips)

    def _angle(self) -> float:
        return float(self._arm.joints()[GRIPPER])

    def _gap_at(self, angle: float) -> float:
        return (angle - self._closed) * GAP_PER_RADIAN

    def _pressing(self, kind: ObjectType, start: float) -> bool:
        angle, efforts = self._angle(), self._arm.efforts()
        duty, current = -efforts.duties[GRIPPER], efforts.currents[GRIPPER]
        # Some servos cannot measure their current.
        measurable = efforts.currents[:GRIPPER].any() and duty > _MEASURABLE_DUTY
        powered = sts.draws_current(duty, efforts.volts, current) or not measurable
        narrowest, widest = _widths(kind)
        closed = narrowest <= self._gap_at(angle) <= widest and start - angle > _NEAR
        return bool(closed and duty > _LEAST_DUTY and powered)

    def _wait(self, goal: float) -> float:
        """Until the jaw is there or has stopped. Returns its angle."""
        self._motion.stand_still()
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
        if not self._journal.count("gripper_timing"):
            self._journal.note("gripper_timing", evidence)


def _widths(kind: ObjectType) -> tuple[float, float]:
    """The least and the most metres between pads that hold it."""
    if not kind.detectable:
        return THINNEST * GAP_PER_RADIAN, math.inf
    return _NARROWEST * kind.model.width, _WIDEST * max(kind.model.size[:2])
