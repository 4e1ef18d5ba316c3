"""When to ask for the next chunk, and from when to play it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from so101_act.rollout.ensembler import Prediction

_SPARE = 1.25  # times the last latency, for the next to be a little longer
_COMING_TO_REST = 0.25  # s after a chunk's last goal, until the cameras show the arm there


class Scheduler(Protocol):
    ask_at: float

    def asked(self, time: float, at_rest: bool) -> None:
        """`at_rest` is whether no chunk was playing."""

    def timed(self, prediction: Prediction, now: float) -> Prediction:
        """A chunk has come. Returns it with the time at which its first row is due."""


class SteadyScheduler:
    """One inference in each interval, for a policy that is quick enough for it."""

    def __init__(self, interval: float) -> None:
        self._interval, self.ask_at = interval, -math.inf

    def asked(self, time: float, at_rest: bool) -> None:
        self.ask_at = time + self._interval

    def timed(self, prediction: Prediction, now: float) -> Prediction:
        self.ask_at = prediction.time + self._interval - (now - prediction.time)
        return prediction


class LatencyScheduler:
    """Overlaps the chunks while two inferences fit into one. Otherwise the arm waits for each.

    A chunk for an arm at rest is still right when it comes, however late, and is played whole.
    """

    def __init__(self, fps: float, steps: int, say: Callable[[str], None]) -> None:
        self._fps, self._steps, self._say = fps, steps, say
        self.ask_at, self._at_rest = -math.inf, True
        self._waits: bool | None = None

    def asked(self, time: float, at_rest: bool) -> None:
        self.ask_at, self._at_rest = math.inf, at_rest

    def timed(self, prediction: Prediction, now: float) -> Prediction:
        latency, rows = now - prediction.time, len(prediction.chunk)
        lasts, steps = (rows - 1) / self._fps, min(self._steps or rows, rows)
        waits = 2 * _SPARE * latency > lasts / (_SPARE if self._waits else 1)  # with hysteresis
        if waits != self._waits:
            self._waits = waits
            how = "the arm waits for each" if waits else "each is computed while the last plays"
            self._say(f"A chunk takes {latency:.2f} s and lasts {lasts:.2f} s, so {how}.")
        start = now if self._at_rest else prediction.time
        end = start + (steps - 1) / self._fps
        self.ask_at = max(end, now) + _COMING_TO_REST if waits else end - _SPARE * latency
        return replace(prediction, time=start, chunk=prediction.chunk[: steps if waits else rows])
