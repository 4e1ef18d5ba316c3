"""Takes the arm to a pose that its planner would not: folded on itself, or down on the table."""

import math
from collections.abc import Callable

import numpy as np

from so101_core.frames import Array
from so101_core.limits import Limit
from so101_core.ports import Clock
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.cycle import Cycle

CLOSING_SPEED = 0.5  # rad/s; slow, since the way ends on the table or on the arm itself

_PERIOD = 0.03  # s between two goals; about a dataset's frame, and a whole number of cycles
_SETTLING = 0.3  # s for the servos to reach the last goal, which they trail
_LONGEST_WAIT = 5.0  # s for an arm that the guard has slowed


def ease_to(
    goals: Array, steer: Callable[[Array, float], object], cycle: Callable[[], Cycle], clock: Clock
) -> None:
    """By plain goals, from those that the servos have, and as near as the guard allows."""
    start = cycle().goals
    steps = math.ceil(np.abs(goals - start).max() * sts.TICK / CLOSING_SPEED / _PERIOD)
    for between in np.linspace(start, goals, steps + 1)[1:]:
        steer(between, _PERIOD)
        clock.sleep(_PERIOD)
    slowed = arrived = clock.now()
    while clock.now() < min(slowed + _SETTLING, arrived + _LONGEST_WAIT):
        steer(goals, _PERIOD)
        clock.sleep(_PERIOD)
        slowed = clock.now() if cycle().limit is Limit.SLOWED else slowed
