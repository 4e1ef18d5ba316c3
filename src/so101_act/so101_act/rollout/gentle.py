"""Keeps a policy that knows nothing of this arm to small, slow motions, and sees them through."""

import numpy as np

from so101_act.rollout.preflight import Agreement
from so101_act.rollout.trace import Trace
from so101_core.errors import BlockedError, IdlePolicyError
from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_core.limits import Limit
from so101_data.units import from_ticks
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.cycle import Cycle
from so101_hardware.driver.driver import steering_period

REACH = 5.0  # degrees, or percent of the jaw's range; visible, and too little to do harm
SPEED = 10.0  # of those a second; slow enough for a person to stop it
SECONDS = 6.0  # s; bounds a gentle run
_CLEAR_COMMAND = 4.0  # degrees; a joint that is asked for less is not tested
_FOLLOWED = 0.7  # degrees, or eight encoder steps: motion, and not a reading's jitter
_FRICTION_DOUBT = 1.3  # times the nominal friction, since servos differ


class GentleLimiter:
    def __init__(self, cycle: Cycle, agreement: Agreement, gravity: Array) -> None:
        """`gravity` is each joint's load now."""
        volts = float(np.median([reading.voltage for reading in cycle.readings]))
        friction = sts.DRY_FRICTION + np.multiply(sts.LOAD_FRICTION, np.abs(gravity))
        stuck = np.degrees(2 * friction / (cycle.gains[0] * sts.stiffness(1, volts)))
        self._clear_command = np.maximum(_CLEAR_COMMAND, _FRICTION_DOUBT * stuck + _FOLLOWED)
        """Degrees. A sound joint may stand still under less, held by its gear's friction."""
        calibration, ends = cycle.calibration, cycle.calibration.ends
        spans = (
            np.ptp(from_ticks(ends, calibration, u), axis=0) for u in (agreement.units, "degrees")
        )
        self._degree = np.divide(*spans)
        """In the policy's units."""
        self._centre = self._last = from_ticks(cycle.goals, calibration, agreement.units)
        self._reach = REACH * self._degree
        self._step = SPEED * self._degree * steering_period(agreement.fps)

    def limit(self, action: Array) -> Array:
        near = np.clip(action, self._centre - self._reach, self._centre + self._reach)
        self._last = np.clip(near, self._last - self._step, self._last + self._step)
        return self._last

    def verdict(self, trace: Trace) -> str:
        goals = np.array([self._centre, *(tick.action for tick in trace.ticks)])
        asked, names = np.ptp(goals, axis=0) / self._degree, np.array(JOINTS)
        moved = np.ptp([tick.state for tick in trace.ticks], axis=0) >= _FOLLOWED * self._degree
        held_back = any(Limit(kind).holds for kind in trace.limits.seconds())
        if (stuck := ~moved & (asked >= self._clear_command)).any() and not held_back:
            raise BlockedError(
                f"Cameras and policy work, but {', '.join(names[stuck])} did not follow.",
                "Run 'so101 doctor'.",
            )
        if not (followed := moved & (asked >= _CLEAR_COMMAND)).any():
            motion, remedy = (
                (
                    "no motion that is clear of the table and the arm",
                    "Raise the arm with 'so101 home'",
                )
                if held_back
                else ("almost no motion", "Lay the table out as its task begins")
            )
            raise IdlePolicyError(
                f"Cameras and policy work, but it asked for {motion}, so the servos are untested.",
                f"{remedy}, and try again.",
            )
        return f"The path from policy to servo works: {', '.join(names[followed])} followed."
