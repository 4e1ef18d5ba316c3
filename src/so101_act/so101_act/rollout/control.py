"""The loop that steers the arm by a policy, at the policy's rate."""

import math
from collections.abc import Callable

import numpy as np

from so101_act.loaded_policy import ChunkSchedule
from so101_act.rollout.ensembler import Prediction, TemporalEnsembler
from so101_act.rollout.inference import Inference
from so101_act.rollout.observations import DAMAGED, RawObservation, Sensors
from so101_act.rollout.trace import ChunkArrival, Tick, Trace
from so101_core.errors import BusLostError, IdlePolicyError, StaleCameraError
from so101_core.frames import Array
from so101_core.job import CAMERA_TIMEOUT
from so101_core.joints import GRIPPER
from so101_data.episode_buffer import STALE_AFTER
from so101_data.units import to_ticks
from so101_hardware.driver.driver import steering_period

_LATE_CHUNKS = 3  # in a row, so that one stall of the computer does not end a run


class RolloutLoop:
    def __init__(
        self,
        sensors: Sensors,
        inference: Inference,
        schedule: ChunkSchedule,
        ensemble: bool,
        trace: Trace,
    ) -> None:
        fps = sensors.agreement.fps
        self._sensors, self._inference, self._trace = sensors, inference, trace
        self._clock, self._period = sensors.clock, steering_period(fps)
        coefficient = schedule.ensemble_coefficient if ensemble else None
        self._ensembler = TemporalEnsembler(fps, coefficient, schedule.hold_last_row)
        self._interval = 0.0 if ensemble else schedule.action_steps / fps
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
            if (raw := self._observe()) is None or (action := self._act(raw)) is None:
                self._trace.held_ticks += 1
            else:
                action, servos = limit(action), self._sensors.servos
                cycle = servos.cycle()
                ticks = to_ticks(action, cycle.calibration, self._sensors.agreement.units)
                servos.steer_by_policy(ticks, self._period)
                self._trace.limits.add(cycle.limit, self._period)
                elapsed, age = clock.now() - self._began, raw.time - self._seen
                values = (np.round(each, 3).tolist() for each in (raw.state, action))
                self._trace.ticks.append(Tick(*np.round([elapsed, late, age], 4).tolist(), *values))
                if until(elapsed, raw.state, action):
                    return True
            clock.sleep(max(0.0, due - clock.now()))
        if not self._trace.ticks:
            raise IdlePolicyError(
                f"No goal came from the policy in {seconds:g} s, and the arm holds.",
                "Give it more --seconds, or make its inference faster.",
            )
        return False

    def _observe(self) -> RawObservation | None:
        """What was planned before a gap in the input is not carried out after it."""
        try:
            raw = self._sensors.read()
        except (BusLostError, StaleCameraError):
            if self._clock.now() - self._fresh > CAMERA_TIMEOUT:
                raise
            self._ensembler.clear()
            self._ask_at, self._void_before = -math.inf, max(self._stamps, default=-math.inf)
            return None
        self._fresh = self._clock.now()
        return raw

    def _act(self, raw: RawObservation) -> Array | None:
        target = raw.time + self._period
        while (prediction := self._inference.result()) is not None:
            stamp = self._stamps.pop(prediction.time, prediction.time)
            if not len(prediction.chunk):
                self._ask_again()
            elif prediction.time > self._void_before:
                self._seen, self._damaged_since = stamp, math.inf
                self._adopt(prediction, target)
        due = raw.time >= self._ask_at and raw.time not in self._stamps
        if due and not self._inference.busy:
            self._ask_at = raw.time + self._interval
            self._stamps[raw.time] = raw.oldest_stamp
            self._inference.start(raw)
        return self._ensembler.at(target)

    def _ask_again(self) -> None:
        now, self._ask_at = self._clock.now(), -math.inf
        self._damaged_since = min(self._damaged_since, now)
        if now - self._damaged_since > STALE_AFTER:
            self._ensembler.clear()
        if now - self._damaged_since > CAMERA_TIMEOUT:
            raise StaleCameraError(*DAMAGED)

    def _adopt(self, prediction: Prediction, target: float) -> None:
        before = self._ensembler.at(target)
        self._ensembler.add(prediction)
        after, latency = self._ensembler.at(target), target - prediction.time
        jump = 0.0 if before is None or after is None else np.abs(after - before)[:GRIPPER].max()
        figures = self._clock.now() - self._began, prediction.seconds, jump
        self._trace.arrivals.append(ChunkArrival(*np.round(figures, 4).tolist()))
        self._ask_at = prediction.time + self._interval - latency
        self._too_late = self._too_late + 1 if after is None else 0
        if self._too_late >= _LATE_CHUNKS:
            raise IdlePolicyError(
                f"Each chunk is over when it arrives, {latency:.1f} s after its observation.",
                "Use a smaller policy, or a faster computer.",
            )
