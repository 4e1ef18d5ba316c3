"""The loop that steers the arm by a policy, at the rate of its data."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from so101_act.rollout.ensembler import Prediction, TemporalEnsembler
from so101_act.rollout.inference import Glance, Inference
from so101_act.rollout.preflight import Terms, state_of
from so101_act.rollout.trace import ChunkArrival, Tick, Trace
from so101_core.errors import BusLostError, IdlePolicyError, So101Error, StaleCameraError
from so101_core.frames import Array
from so101_core.job import CAMERA_TIMEOUT
from so101_core.joints import GRIPPER
from so101_core.ports import Clock, FrameBuffer
from so101_data.episode_buffer import STALE_AFTER
from so101_data.units import to_ticks
from so101_hardware.driver.cycle import Cycle
from so101_hardware.driver.driver import steering_period

DAMAGED = "A camera's frames come damaged, and the arm holds. Check its cable."

_STALE_JOINTS = 0.2
_LATE_CHUNKS = 3


class Servos(Protocol):
    def cycle(self) -> Cycle:
        """The latest."""

    def steer_by_policy(self, ticks: Array, seconds: float) -> object:
        """As Driver.steer. When the calls stop, the arm holds."""


@dataclass
class Senses:
    clock: Clock
    servos: Servos
    viewfinders: Mapping[str, FrameBuffer]
    terms: Terms
    _heard: tuple[float, float] = (-math.inf, 0.0)
    """The last cycle's time, and ours when it came. The driver's computer has its own clock."""

    def glance(self) -> Glance:
        """Raises if anything is stale."""
        cycle, now, shots = self.servos.cycle(), self.clock.now(), {}
        if cycle.time != self._heard[0]:
            self._heard = cycle.time, now
        if now - self._heard[1] > _STALE_JOINTS:
            raise BusLostError(
                "The joints' readings have stopped, and the arm holds. Check the link to the arm."
            )
        for key, name in self.terms.cameras.items():
            shot = self.viewfinders[name].shot_by(now)
            if shot is None or cycle.time - shot.stamp > STALE_AFTER:
                raise StaleCameraError(
                    f"No fresh picture comes from the {name} camera, and the arm holds. Check "
                    "its cable, and that its driver runs."
                )
            shots[key] = shot
        return Glance(cycle.time, state_of(cycle, self.terms.units), shots)


class ControlLoop:
    def __init__(
        self,
        senses: Senses,
        inference: Inference,
        coefficient: float | None,
        play: int,
        trace: Trace,
    ) -> None:
        """Without a coefficient for ensembling, a new chunk is asked for every `play` frames."""
        self._senses, self._inference, self._trace = senses, inference, trace
        self._clock, self._period = senses.clock, steering_period(senses.terms.fps)
        self._forecast = TemporalEnsembler(senses.terms.fps, coefficient)
        self._interval = 0.0 if coefficient is not None else play / senses.terms.fps
        self._began = self._fresh = self._clock.now()
        self._ask_at = self._void_before = self._seen = -math.inf
        self._stamps: dict[float, float] = {}
        """Each pending observation's oldest picture."""
        self._too_late, self._damaged_since = 0, math.inf

    def run(
        self,
        seconds: float,
        until: Callable[[float, Array, Array], bool],
        limit: Callable[[Array], Array] = lambda action: action,
    ) -> bool:
        """Whether `until`, which is given each tick's time, state and action, has ended it."""
        clock, due = self._clock, self._began
        while due < self._began + seconds:
            missed = int((late := clock.now() - due) / self._period)
            self._trace.missed_ticks += missed
            due += (missed + 1) * self._period
            if (glance := self._glance()) is None or (action := self._act(glance)) is None:
                self._trace.held_ticks += 1
            else:
                action, servos = limit(action), self._senses.servos
                cycle = servos.cycle()
                ticks = to_ticks(action, cycle.calibration, self._senses.terms.units)
                servos.steer_by_policy(ticks, self._period)
                self._trace.limits.add(cycle.limit, self._period)
                elapsed, age = clock.now() - self._began, glance.time - self._seen
                values = (np.round(each, 3).tolist() for each in (glance.state, action))
                self._trace.ticks.append(Tick(*np.round([elapsed, late, age], 4).tolist(), *values))
                if until(elapsed, glance.state, action):
                    return True
            clock.sleep(max(0.0, due - clock.now()))
        return False

    def _glance(self) -> Glance | None:
        """What was planned before a gap in the input is not carried out after it."""
        try:
            glance = self._senses.glance()
        except So101Error as error:
            stale = isinstance(error, BusLostError | StaleCameraError)
            if not stale or self._clock.now() - self._fresh > CAMERA_TIMEOUT:
                raise
            self._forecast.clear()
            self._ask_at, self._void_before = -math.inf, max(self._stamps, default=-math.inf)
            return None
        self._fresh = self._clock.now()
        return glance

    def _act(self, glance: Glance) -> Array | None:
        target = glance.time + self._period
        while (prediction := self._inference.result()) is not None:
            stamp = self._stamps.pop(prediction.time, prediction.time)
            if not len(prediction.chunk):
                self._ask_again()
            elif prediction.time > self._void_before:
                self._seen, self._damaged_since = stamp, math.inf
                self._adopt(prediction, target)
        due = glance.time >= self._ask_at and glance.time not in self._stamps
        if due and not self._inference.busy:
            self._ask_at = glance.time + self._interval
            self._stamps[glance.time] = min(shot.stamp for shot in glance.shots.values())
            self._inference.start(glance)
        return self._forecast.at(target)

    def _ask_again(self) -> None:
        now, self._ask_at = self._clock.now(), -math.inf
        self._damaged_since = min(self._damaged_since, now)
        if now - self._damaged_since > STALE_AFTER:
            self._forecast.clear()
        if now - self._damaged_since > CAMERA_TIMEOUT:
            raise StaleCameraError(DAMAGED)

    def _adopt(self, prediction: Prediction, target: float) -> None:
        before = self._forecast.at(target)
        self._forecast.add(prediction)
        after, way = self._forecast.at(target), target - prediction.time
        jump = 0.0 if before is None or after is None else np.abs(after - before)[:GRIPPER].max()
        figures = self._clock.now() - self._began, prediction.seconds, jump
        self._trace.arrivals.append(ChunkArrival(*np.round(figures, 4).tolist()))
        self._ask_at = prediction.time + self._interval - way
        self._too_late = self._too_late + 1 if after is None else 0
        if self._too_late >= _LATE_CHUNKS:
            raise IdlePolicyError(
                f"Each chunk is over when it arrives, {way:.1f} s after its observation. Use a "
                "compact policy, or a faster computer."
            )
