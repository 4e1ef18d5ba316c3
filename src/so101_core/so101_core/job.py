"""Waiting that can be interrupted."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from so101_core.errors import CollisionError, ServoFaultError, So101Error, StaleCameraError
from so101_core.ports import Clock, Work

POLL_PERIOD = 0.01  # s; one cycle of the driver
CAMERA_TIMEOUT = 2.0  # s without a frame; many frames, even for a webcam in the dark

Value = TypeVar("Value")


class WallClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def spent(self, work: Work) -> None:
        """The work took its own time."""


class JobClock:
    """The clock of one goal. Any thread may interrupt it; the job's next sleep then raises."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._reason: So101Error | None = None
        self._lock = threading.RLock()

    def interrupt(self, reason: So101Error) -> None:
        with self._lock:
            outlives_a_fault = not isinstance(reason, CollisionError | ServoFaultError)
            passing = (CollisionError, ServoFaultError) if outlives_a_fault else CollisionError
            if self._reason is None or isinstance(self._reason, passing):
                self._reason = reason

    def forgive_fault(self) -> None:
        """For a job that has dealt with a servo's fault, as by resting. Any other reason stays."""
        with self._lock:
            if isinstance(self._reason, ServoFaultError):
                self._reason = None

    def now(self) -> float:
        return self._clock.now()

    def spent(self, work: Work) -> None:
        self._clock.spent(work)
        self.check()

    def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        self.check()
        while (left := end - self.now()) > 1e-9:
            self._clock.sleep(min(left, 2 * POLL_PERIOD))
            self.check()

    def check(self) -> None:
        """A collision is raised once, since the job may go on after it. Any other reason stays."""
        with self._lock:
            reason = self._reason
            self._reason = None if isinstance(reason, CollisionError) else reason
        if reason is not None:
            raise reason


def wait_for(clock: Clock, probe: Callable[[], Value | None], timeout: float) -> Value | None:
    """The probe's first answer other than None; None if there is none in time."""
    end = clock.now() + timeout
    while (value := probe()) is None and clock.now() < end:
        clock.sleep(POLL_PERIOD)
    return value


def wait_for_camera(clock: Clock, probe: Callable[[], Value | None], source: str) -> Value:
    value = wait_for(clock, probe, CAMERA_TIMEOUT)
    if value is None:
        raise StaleCameraError(
            f"Nothing new came from {source} for {CAMERA_TIMEOUT:.0f} s. Check the camera's cable, "
            "and that its driver and tag detector are running."
        )
    return value
