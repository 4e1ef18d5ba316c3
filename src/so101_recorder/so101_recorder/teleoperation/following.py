"""Makes the follower go where the leader is, from a start without a jump."""

import math
from collections.abc import Callable

import numpy as np

from so101_core.frames import Array
from so101_core.joints import ROLL
from so101_core.limits import Limit, LimitLog
from so101_core.ports import Clock
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_hardware.driver.steering import CLOSING_SPEED
from so101_recorder.teleoperation.leader import Leader

PERIOD = 0.02  # s between two readings of the leader; two of the driver's cycles
APPROACH_PACE = 0.35  # of the configured speed; the arm sets off by itself, with a person near
_REPORT_PERIOD = 5.0  # s between two remarks on the same limit
_EASING_TIME = 0.5  # s over which following fades in, so that the arm does not jerk
_WRISTS_DISAGREE = math.radians(30)  # more than two wrists that point alike differ by


class Teleoperation:
    def __init__(
        self,
        leader: Leader,
        driver: Driver,
        clock: Clock,
        say: Callable[[str], None] = lambda _text: None,
    ) -> None:
        self._leader, self._driver, self._clock, self._say = leader, driver, clock, say
        self.limits = LimitLog()
        self._said: dict[Limit, float] = {}
        self._origin, self._gap, self._offset = np.zeros((3, 6))
        self._engaged = self._due = clock.now()

    def wrist_gap(self) -> float:
        """Radians from the leader's wrist_roll to the follower's; 0 if it is small."""
        driver = self._driver
        gap = driver.map.angles(driver.monitor.ticks()) - driver.map.angles(self._wanted())
        return float(gap[ROLL]) if abs(gap[ROLL]) > _WRISTS_DISAGREE else 0.0

    def match_wrists(self) -> float:
        """The operator says that both point the same way. Returns how far their zeros differ."""
        gap = self.wrist_gap()
        self._leader.roll_offset += gap
        return gap

    def wait(self) -> None:
        """One period in which the follower holds."""
        self._wanted()
        self._clock.sleep(PERIOD)

    def engage(self) -> None:
        """Go slowly to the leader's pose, or as near as is clear. `follow` closes the gap."""
        driver, arm = self._driver, DirectArm(self._driver, self._clock)
        goal = driver.within_range(driver.aligned(self._wanted()))
        paths = driver.paths
        path = paths.free_move(arm.joints(), paths.nearest_clear(goal), APPROACH_PACE)
        motion = driver.follow(path, awaited=True)
        while not motion.done:
            self.wait()
        if motion.error is not None:
            raise motion.error
        self._origin = driver.cycle().goals
        self._gap = self._origin - self._wanted()
        self._engaged = self._due = self._clock.now()

    def clutch(self) -> None:
        """Follow the leader's changes from here, wherever it is. The follower does not move."""
        self._origin = self._driver.cycle().goals
        self._offset = self._offset + self._origin - self._wanted()
        self._engaged = self._due = self._clock.now()

    def follow(self, until: Callable[[Array], bool]) -> None:
        """`until` is given the leader's pose in each period, once the follower has caught up."""
        while True:
            wanted, since = self._wanted(), self._clock.now() - self._engaged
            left = np.maximum(np.abs(self._gap) - since * CLOSING_SPEED / sts.TICK, 0)
            share = min(since / _EASING_TIME, 1.0)
            goal = wanted + np.sign(self._gap) * left
            self._driver.steer(self._origin + share * (goal - self._origin), PERIOD)
            self._due = max(self._due + PERIOD, self._clock.now())
            self._clock.sleep(self._due - self._clock.now())
            self._report(self._driver.limit)
            if share == 1 and not left.any() and until(wanted):
                return

    def _report(self, limit: Limit) -> None:
        self.limits.add(limit, PERIOD)
        if limit.holds and (now := self._clock.now()) > self._said.get(limit, -math.inf):
            self._said[limit] = now + _REPORT_PERIOD
            self._say(f"The arm is {limit.phrase}.")

    def _wanted(self) -> Array:
        self._leader.read(self._clock.now())
        return np.asarray(self._leader.ticks_for(self._driver.calibration) + self._offset)
