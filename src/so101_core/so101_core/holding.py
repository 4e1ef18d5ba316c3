"""Tells whether the jaws hold something, by asking them to close a little.

No record is kept, since one would go stale: a hand may take the thing, and a program may be killed.
The jaw's load alone would not do either, since a parked arm holds on by its gear's friction.
"""

from so101_core.config import Config
from so101_core.errors import BlockedError
from so101_core.job import POLL_PERIOD
from so101_core.joints import GRIPPER
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Clock

THINNEST = 0.08  # rad, or 6 mm. Nearer to closed than this, the pads may be touching each other.
_STROKE = 0.12  # rad; enough to keep the usual grip on what is held
_LEAST_DUTY = 0.05  # The lightest grip takes more.
_STALL_TIME = 0.2  # s; a free jaw covers half the stroke in a third of this
_PATIENCE = 1.2  # s, for a jaw that sets off late
_HARMLESS_FALL = 0.04  # m from the fingertips to the table; about one cube's height


class JawProbe:
    """Sets the jaw off at once, so that other work can fill the wait."""

    def __init__(self, arm: Arm, clock: Clock, model: ArmModel) -> None:
        self._arm, self._clock = arm, clock
        self._start, closed = float(arm.joints()[GRIPPER]), float(model.lower[GRIPPER])
        self._stroke = min(_STROKE, self._start - closed)
        if self._stroke >= THINNEST:
            arm.start_grip(self._start - self._stroke)

    def meets_something(self) -> bool:
        """If so, the jaw goes on pressing. If not it goes back, lest it take up what lies near."""
        if self._stroke < THINNEST:
            return False
        arm, clock = self._arm, self._clock
        began = unloaded = clock.now()
        halfway = self._start - self._stroke / 2
        while arm.joints()[GRIPPER] > halfway and clock.now() - began < _PATIENCE:
            if -arm.efforts().duties[GRIPPER] < _LEAST_DUTY:
                unloaded = clock.now()
            if clock.now() - unloaded >= _STALL_TIME:
                return True
            clock.sleep(POLL_PERIOD)
        arm.start_grip(self._start)
        return False


def require_empty_jaws(arm: Arm, clock: Clock, config: Config) -> None:
    """Call before opening them. A hand that lies on the table has nothing to drop."""
    model = config.arm.nominal
    raised = model.tool_pose(arm.joints())[2, 3] > config.table.height + _HARMLESS_FALL
    if raised and JawProbe(arm, clock, model).meets_something():
        raise BlockedError(
            "The jaws hold something, which would fall. Pull it out, or let 'so101 pick' put it "
            "down. If they are empty, the jaw is stuck: run 'so101 doctor'."
        )
