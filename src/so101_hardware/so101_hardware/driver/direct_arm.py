"""The Arm port for a process that holds the driver itself."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from so101_core.errors import CancelledError, So101Error
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_core.limits import Limit
from so101_core.ports import Clock, Efforts, GripResult
from so101_core.trajectory import Trajectory
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.parking import WAKING_TIME

_LONGEST_RETUNING = 2.0  # s; bounds the wait for the gains, whose ramp takes about half a second


@contextmanager
def stiff_afterwards(driver: Driver, clock: Clock) -> Iterator[None]:
    """Eases out of any soft mode, whatever happens. Nothing may interrupt `clock`."""
    try:
        yield
    finally:
        if driver.arm.softness is not None:
            driver.stop(CancelledError("The soft mode has ended."))
        deadline = clock.now() + _LONGEST_RETUNING
        while driver.retuning and clock.now() < deadline:
            clock.sleep(PERIOD)


class DirectArm:
    def __init__(self, driver: Driver, clock: Clock) -> None:
        self._driver, self._clock = driver, clock

    def joints(self) -> Array:
        self._driver.check()
        return self._driver.joints()

    def joints_at(self, time: float) -> Array:
        self._driver.check()
        return self._driver.history.at(time)

    def limit(self) -> Limit:
        return self._driver.limit

    def follow(self, trajectory: Trajectory) -> None:
        self._wait(self._driver.follow(trajectory, awaited=True))

    def stream(self, trajectory: Trajectory) -> None:
        self._driver.follow(trajectory)

    def efforts(self) -> Efforts:
        self._driver.check()
        monitor = self._driver.monitor
        currents = np.array([servo.telemetry.current for servo in monitor.servos])
        return Efforts(self._driver.map.sign * monitor.duties(), currents, monitor.volts())

    def grip(self, position: float, effort: float | None = None) -> GripResult:
        motion = self._driver.grip(position, effort)
        self._wait(motion)
        return GripResult(float(self.joints()[GRIPPER]), motion.stalled)

    def start_grip(self, position: float) -> None:
        self._driver.grip(position)

    def park(self) -> None:
        self._wait(self._driver.park())

    def wake(self) -> None:
        self._driver.wake()
        self._clock.sleep(WAKING_TIME)
        self._driver.check()

    def _wait(self, motion: Motion) -> None:
        motion.awaited = True
        try:
            while not motion.done:
                self._clock.sleep(PERIOD)
        except So101Error as error:
            self._driver.stop(error)
            raise
        if motion.error is not None:
            raise motion.error
