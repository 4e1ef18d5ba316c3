"""Follows a stream of positions from ros2_control's controller, under the driver's rules.

That controller knows nothing of stops, faults or moves that the driver makes itself, and goes on
commanding where it thinks the arm should be. So after any of those the stream is ignored until it
has come back to where the arm is.
"""

import numpy as np

from so101_core.errors import BlockedError, CollisionError, So101Error
from so101_core.frames import Array
from so101_core.trajectory import Trajectory
from so101_hardware.driver.driver import Driver
from so101_hardware.driver.motion import Motion

_IN_STEP = 0.02  # rad; a stream this near the reference resumes without a jump
_HELD_OFF = 0.05  # rad by which the guard may hold the stream back before its goal is aborted
_REACH_TIME = 0.025
"""Seconds to get to each position in. Over two cycles, so that a late one causes no halt."""


class Following:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._since: tuple[object, int] | None = None
        self._motion: Motion | None = None
        self._position = np.zeros(5)

    @property
    def in_step(self) -> bool:
        arm = self._driver.arm
        return self._since == (arm, arm.halts) and arm.motion is self._motion

    @property
    def may_resume(self) -> bool:
        """Whether the arm is free to follow, once the stream is where it is."""
        try:
            self._driver.check()
            self._driver.arm.refuse_if_guided()
        except So101Error:
            return False
        return not self._driver.arm.moving

    def break_off(self) -> None:
        self._since = None

    def offer(self, position: Array) -> None:
        """Raises if it is refused, or the arm was blocked. The arm then holds."""
        arm, motion = self._driver.arm, self._motion
        if motion is not None and isinstance(motion.error, BlockedError):
            self._motion = None
            # A collision does not end the client's claim, whose next renewal reports it.
            if not isinstance(motion.error, CollisionError):
                raise motion.error
        if not self.in_step:
            if self.may_resume and np.all(np.abs(position - arm.reference) <= _IN_STEP):
                self._since, self._motion, self._position = (arm, arm.halts), arm.motion, position
        elif (limit := self._driver.limit).holds and np.abs(
            position - arm.reference
        ).max() > _HELD_OFF:
            # The controller would call its goal reached, and the guard never saw it beforehand.
            self._driver.halt(
                error := BlockedError(f"The arm is {limit.phrase}.", "Change the motion.")
            )
            self._motion = None
            raise error
        elif not np.array_equal(position, self._position):
            try:
                self._motion = self._driver.follow(
                    Trajectory(np.array([_REACH_TIME]), position[None])
                )
            except So101Error as error:
                self._driver.halt(error)
                raise
            self._position = position
