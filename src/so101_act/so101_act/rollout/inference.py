"""Has a policy think beside the control loop, which never waits for it."""

import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from so101_act.policy import Observation, Policy
from so101_act.rollout.ensembler import Prediction
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.ports import Clock, Image, LazyFrame
from so101_data.framing import fit


@dataclass(frozen=True)
class Glance:
    """An observation whose pictures are still to be decoded."""

    time: float
    state: Array
    shots: Mapping[str, LazyFrame]


class Reader:
    """Makes the pictures as they were made for the dataset."""

    def __init__(self, sizes: Mapping[str, tuple[int, int]], task: str) -> None:
        self._sizes, self._task = sizes, task
        self._last: dict[str, tuple[float, Image]] = {}

    def observation(self, glance: Glance) -> Observation | None:
        """None if a frame came damaged."""
        for key, shot in glance.shots.items():
            if key not in self._last or self._last[key][0] != shot.stamp:
                if (rgb := shot.decode()) is None:
                    return None
                self._last[key] = shot.stamp, fit(rgb, self._sizes[key])
        return Observation(glance.state, {k: rgb for k, (_, rgb) in self._last.items()}, self._task)


class Inference(Protocol):
    """No call waits."""

    @property
    def busy(self) -> bool: ...

    def start(self, glance: Glance) -> None: ...

    def result(self) -> Prediction | None:
        """The oldest that has not been taken, once it is there."""

    def close(self) -> None: ...


def _think(policy: Policy, reader: Reader, glance: Glance) -> Prediction:
    began = time.perf_counter()
    if (observation := reader.observation(glance)) is None:
        return Prediction(glance.time, np.empty((0, len(glance.state))))
    if not np.isfinite(chunk := policy.predict(observation)).all():
        raise BadInputError("The policy gives NaN or infinity. Name another checkpoint.")
    return Prediction(glance.time, chunk, time.perf_counter() - began)


class ThreadedInference:
    def __init__(self, policy: Policy, reader: Reader) -> None:
        self._policy, self._reader = policy, reader
        self._thread = ThreadPoolExecutor(1, "inference")
        self._pending: deque[Future[Prediction]] = deque()

    @property
    def busy(self) -> bool:
        return any(not future.done() for future in self._pending)

    def start(self, glance: Glance) -> None:
        self._pending.append(self._thread.submit(_think, self._policy, self._reader, glance))

    def result(self) -> Prediction | None:
        done = self._pending and self._pending[0].done()
        return self._pending.popleft().result() if done else None

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


class ChargedInference:
    """For a clock that stands still while anyone thinks. A result is held back for its cost.

    `delay` holds it longer without keeping the next from starting, as a slow link would.
    """

    def __init__(
        self, policy: Policy, reader: Reader, clock: Clock, cost: float, delay: float = 0.0
    ) -> None:
        self._policy, self._reader, self._clock = policy, reader, clock
        self._cost, self._delay, self._free_at = cost, delay, clock.now()
        self._pending: deque[tuple[float, Prediction]] = deque()

    @property
    def busy(self) -> bool:
        return self._clock.now() < self._free_at

    def start(self, glance: Glance) -> None:
        self._free_at = self._clock.now() + self._cost
        charged = replace(_think(self._policy, self._reader, glance), seconds=self._cost)
        self._pending.append((self._free_at + self._delay, charged))

    def result(self) -> Prediction | None:
        done = self._pending and self._pending[0][0] <= self._clock.now()
        return self._pending.popleft()[1] if done else None

    def close(self) -> None:
        self._pending.clear()
