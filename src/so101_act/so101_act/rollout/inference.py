"""Runs a policy's inference beside the control loop, which never waits for it."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Protocol

import numpy as np

from so101_act.loaded_policy import InferenceCost
from so101_act.policy import Observation, Policy
from so101_act.rollout.ensembler import Prediction
from so101_act.rollout.observations import (
    DamagedFrameError,
    LazyPictures,
    ObservationDecoder,
    RawObservation,
)
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.ports import Clock, Image, LazyFrame

_LAST_CALL = 3.0  # s; bounds how long a predict that hangs delays the end of a run


class Inference(Protocol):
    """No call but `close` waits."""

    @property
    def busy(self) -> bool: ...

    def start(self, raw: RawObservation) -> None: ...

    def result(self) -> Prediction | None:
        """The oldest that has not been taken, once it is there."""

    def close(self) -> None: ...


def predict(policy: Policy, observation: Observation | None) -> Array:
    """An empty chunk if there is no observation, since a frame came damaged."""
    if observation is None:
        return np.empty((0, 0))
    if not np.isfinite(chunk := policy.predict(observation)).all():
        raise BadInputError("The policy gives NaN or infinity.", "Name another checkpoint.")
    return chunk


class ThreadedInference:
    def __init__(self, policy: Policy, decoder: ObservationDecoder) -> None:
        self._policy, self._decoder = policy, decoder
        self._thread = ThreadPoolExecutor(1, "inference")
        self._pending: deque[Future[Prediction]] = deque()

    @property
    def busy(self) -> bool:
        return any(not future.done() for future in self._pending)

    def start(self, raw: RawObservation) -> None:
        self._pending.append(self._thread.submit(self._infer, raw))

    def result(self) -> Prediction | None:
        done = self._pending and self._pending[0].done()
        return self._pending.popleft().result() if done else None

    def close(self) -> None:
        wait(self._pending, _LAST_CALL)
        self._thread.shutdown(wait=False)

    def _infer(self, raw: RawObservation) -> Prediction:
        began = time.perf_counter()
        chunk = predict(self._policy, self._decoder.decode(raw))
        return Prediction(raw.time, chunk, time.perf_counter() - began)


class ChargedInference:
    """For a clock that stands still during computation. A result is held back for its cost."""

    def __init__(
        self,
        policy: Policy,
        decoder: ObservationDecoder,
        clock: Clock,
        cost: InferenceCost,
        say: Callable[[str], None],
        delay: float = 0.0,
        lazy: bool = False,
    ) -> None:
        """`delay` holds a result longer without keeping the next from starting, as a link would.

        `lazy` is for a policy that may not read all of its pictures.
        """
        self._policy, self._decoder, self._clock, self._say = policy, decoder, clock, say
        self._cost, self._delay, self._lazy = cost, delay, lazy
        self._free_at, self._most_allowed = clock.now(), cost.seconds
        self._rendering = 0.0
        """Real seconds of this predict that were the twin's, and not the policy's."""
        self._pending: deque[tuple[float, Prediction]] = deque()

    @property
    def busy(self) -> bool:
        return self._clock.now() < self._free_at

    def start(self, raw: RawObservation) -> None:
        observation = (
            self._decoder.observation(raw, LazyPictures(raw.frames, self._render))
            if self._lazy
            else self._decoder.decode(raw)
        )
        began, self._rendering = _unloaded_time(), 0.0
        try:
            chunk = predict(self._policy, observation)
        except DamagedFrameError:
            chunk = predict(self._policy, None)
        allowed = self._allowance(_unloaded_time() - began - self._rendering)
        seconds = allowed + self._cost.of_pictures(len(raw.frames))
        self._free_at = self._clock.now() + seconds
        self._pending.append((self._free_at + self._delay, Prediction(raw.time, chunk, seconds)))

    def result(self) -> Prediction | None:
        done = self._pending and self._pending[0][0] <= self._clock.now()
        return self._pending.popleft()[1] if done else None

    def close(self) -> None:
        self._pending.clear()

    def _render(self, key: str, frame: LazyFrame) -> Image | None:
        began = _unloaded_time()
        picture = self._decoder.picture(key, frame)
        self._rendering += _unloaded_time() - began
        return picture

    def _allowance(self, real: float) -> float:
        if (allowed := self._cost.allowance(real)) > self._most_allowed:
            self._most_allowed = allowed
            self._say(
                f"A predict took {1e3 * real:.0f} ms, and is charged {1e3 * allowed:.0f} ms. A "
                f"policy class repeats exactly by seed with inference_seconds = {allowed:g}."
            )
        return allowed


def _unloaded_time() -> float:
    """Wall time, less what this thread has spent queueing for a core, where Linux tells that.

    So other programs, and eval's other workers, do not change what a policy is charged.
    """
    if (before := _time_queued()) is None:
        return time.perf_counter()
    while True:
        now, after = time.perf_counter(), _time_queued()
        if after is None or after == before:
            return now - before
        before = after


def _time_queued() -> float | None:
    try:
        return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return None
