"""Moves the jaw until it arrives or meets something, and then holds with a set effort."""

import math

from so101_core.errors import BadInputError, CancelledError, So101Error
from so101_core.joints import GRIPPER
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.motion import Motion

TORQUE_LIMIT = 240
"""Tenths of a percent of duty: under the 25 % at which LeRobot sets the overload to trip."""

_FIRM_LIMIT = 500
"""Tenths of a percent of duty: LeRobot's own limit. Its overload trips after 2 s of that."""
_FIRM_EFFORT = 0.5  # N*m, about the most that TORQUE_LIMIT gives against the gear's friction
_GENTLE_EFFORT = 0.2  # N*m, up to which the jaw also travels slowly and weakly
_TO_KEEP_MOVING = 1.3  # times that effort's lead, for a gear with more friction than most
_BEYOND_RANGE = 0.05  # rad past the jaw's range that are accepted, since calibrations differ
_ARRIVED = 0.03  # rad; the gear's friction may stop a free jaw this far from its target
_STALL_TIME = 0.1  # s without progress, after which the jaw has met something
_STALL_TRAVEL = 4 * sts.TICK  # rad; less is the encoder's noise, and no progress
_TRAVEL_LEAD = 0.12  # rad by which the goal leads a moving jaw; bounds its speed and its impact


class GripperControl:
    def __init__(self, lower: float, upper: float, default_effort: float) -> None:
        self._lower, self._upper = lower, upper
        self._default_effort = self._effort = default_effort
        self._target = 0.0
        self._motion = Motion(done=True)
        self._progress: tuple[float, float] | None = None
        self.torque_limit = TORQUE_LIMIT
        """What the servo's register is to be now."""
        self._stall = (0.0, 0.0)
        """Where the jaw last met something, and how far it was then from its target."""

    @property
    def moving(self) -> bool:
        return not self._motion.done

    def short_of_open(self, measured: float) -> float:
        """Radians that a jaw has failed to open by. Nothing that it holds can be the cause."""
        return 0.0 if self.moving else max(0.0, self._target - measured)

    def engage(self, goal: float) -> None:
        self._target = goal

    def move(self, position: float, effort: float | None = None) -> Motion:
        if not self._lower - _BEYOND_RANGE <= position <= self._upper + _BEYOND_RANGE:
            raise BadInputError(
                f"gripper cannot go to {position} rad.",
                f"Keep it between {self._lower:.3f} (closed) and {self._upper:.3f}.",
            )
        if effort is not None and not 0 < effort < math.inf:
            raise BadInputError(
                f"The gripper's effort is {effort}.", "Give a positive one, in N*m."
            )
        # A stream repeats its command, and must not restart the wait for a stall each time.
        if self._motion.done and abs(position - self._target) > _ARRIVED:
            self._progress = None
        self._motion.finish(CancelledError("A newer gripper command replaced this one."))
        self._target, self._effort = position, effort or self._default_effort
        self._motion = Motion()
        return self._motion

    def halt(self, reason: So101Error, measured: float) -> None:
        """Stop a moving jaw. One that holds something keeps holding, under a stream too."""
        if self.moving:
            place, gap = self._stall
            if abs(measured - place) > _ARRIVED or (self._target - measured) * gap <= 0:
                self._target = measured
            self._motion.finish(reason)

    def update(self, now: float, measured: float, stiffness: float, gain: int) -> float:
        gap = float(self._target - measured)
        if self._progress is None or abs(measured - self._progress[1]) > _STALL_TRAVEL:
            self._progress = now, measured
        if self.moving and (abs(gap) < _ARRIVED or now - self._progress[0] > _STALL_TIME):
            self._motion.stalled = abs(gap) >= _ARRIVED
            self._stall = measured, gap * self._motion.stalled
            self._motion.finish()
        # A firm grip closes with all its torque, which friction then keeps.
        firm = self.moving and self._effort > _FIRM_EFFORT
        self.torque_limit = _FIRM_LIMIT if firm else TORQUE_LIMIT
        # Keeping the goal a fixed way ahead of the jaw keeps the force, even if the cube shifts.
        lead = (sts.DRY_FRICTION + (1 + sts.LOAD_FRICTION[GRIPPER]) * self._effort) / stiffness
        if self.moving and self._effort <= _GENTLE_EFFORT:
            lead = min(_TRAVEL_LEAD, _TO_KEEP_MOVING * lead)
        elif self.moving:
            lead = max(_TRAVEL_LEAD, firm * lead)
        else:  # It must not trip once the driver has gone, and its limit with it.
            lead = min(lead, TORQUE_LIMIT / sts.FULL_DUTY / (sts.DUTY_PER_RADIAN * gain))
        return measured + max(-lead, min(lead, gap))
