"""Clocks that stand between a session's jobs and its time."""

from collections.abc import Callable
from dataclasses import dataclass

from so101_core.ports import Clock, Work


@dataclass
class CurrentClock:
    """For a camera, which outlives a job. It waits on the clock of the one that runs."""

    clock: Callable[[], Clock]

    def now(self) -> float:
        return self.clock().now()

    def sleep(self, seconds: float) -> None:
        self.clock().sleep(seconds)

    def spent(self, work: Work) -> None:
        self.clock().spent(work)


@dataclass
class WatchedClock:
    """Calls `watch`, which may raise, whenever time has passed."""

    clock: Clock
    watch: Callable[[], object]

    def now(self) -> float:
        return self.clock.now()

    def sleep(self, seconds: float) -> None:
        self.clock.sleep(seconds)
        self.watch()

    def spent(self, work: Work) -> None:
        self.clock.spent(work)
        self.watch()
