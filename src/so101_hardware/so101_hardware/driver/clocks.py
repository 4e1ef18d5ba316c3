"""Clocks that keep a driver ticking: in lockstep with a twin, or on a thread of its own."""

import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from so101_core.job import WallClock
from so101_core.ports import Clock, Work
from so101_hardware.driver.driver import PERIOD, Driver

_SWITCH_INTERVAL = 5e-5
"""Seconds. A tick gives Python's lock away dozens of times, and waits this long to get it back."""


class DrivingClock:
    """For a clock that stands still while its user computes. Each `Work` is charged its cost."""

    def __init__(
        self, clock: Clock, driver: Driver, costs: dict[Work, float] | None = None
    ) -> None:
        self._clock, self._driver, self._costs = clock, driver, costs or {}
        self._next_tick = clock.now()

    def now(self) -> float:
        return self._clock.now()

    def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        while self._next_tick <= end + 1e-9:
            self._clock.sleep(max(0.0, self._next_tick - self.now()))
            self._driver.tick(self.now())
            self._next_tick = max(self._next_tick + PERIOD, self.now())
        self._clock.sleep(max(0.0, end - self.now()))

    def spent(self, work: Work) -> None:
        self.sleep(self._costs.get(work, 0.0))


class TickingClock(WallClock):
    """The wall clock. What breaks the driver's thread is raised by the next sleep."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._failure: Exception | None = None
        self.longest_gap = 0.0
        """Seconds between the starts of two ticks."""

    def sleep(self, seconds: float) -> None:
        super().sleep(seconds)
        if (failure := self._failure) is not None:
            raise failure

    def tick_until(self, done: threading.Event) -> None:
        due = last = self.now()
        try:
            while not done.is_set():
                now = self.now()
                self.longest_gap, last = max(self.longest_gap, now - last), now
                self._driver.tick(now)
                due = max(due + PERIOD, self.now())
                time.sleep(max(0.0, due - self.now()))
        except Exception as error:
            self._failure = error


@contextmanager
def quick_threads() -> Iterator[None]:
    """Lets a thread that ticks a driver keep its rate, whatever the others compute."""
    interval = sys.getswitchinterval()
    gc.freeze()  # A full collection of all that is imported would take several cycles.
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.unfreeze()


@contextmanager
def ticking(driver: Driver) -> Iterator[TickingClock]:
    """The driver keeps its rate during the block."""
    clock, done = TickingClock(driver), threading.Event()
    thread = threading.Thread(target=clock.tick_until, args=(done,), name="driver", daemon=True)
    with quick_threads():
        thread.start()
        try:
            yield clock
        finally:
            done.set()
            thread.join()
