"""The loop that steers the arm by a policy, at the policy's rate."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from so101_act.loaded_policy import LoadedPolicy
from so101_act.rollout.ensembler import Prediction, TemporalEnsembler
from so101_act.rollout.inference import Inference
from so101_act.rollout.observations import DAMAGED, RawObservation, Sensors
from so101_act.rollout.scheduling import LatencyScheduler, Scheduler, SteadyScheduler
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
        loaded: LoadedPolicy,
        ensemble: bool,
        trace: Trace,
        say: Callable[[str], None],
        gentle: bool = False,
    ) -> None:
        fps, schedule = sensors.agreement.fps, loaded.schedule
        ensemble, self._may_wait = ensemble and not schedule.by_latency, schedule.by_latency
        self._sensors, self._inference, self._trace = sensors, inference, trace
        self._clock, self._period = sensors.clock, steering_period(fps)
        self._poses = loaded.poses and not gentle
        # The driver takes a pose's speed from the way to it, which must outlast the tick.
        self._lead = self._period * (1 + self._poses)
        coefficient = schedule.ensemble_coefficient if ensemble else None
        self._ensembler = TemporalEnsembler(fps, coefficient, schedule.hold_last_row)
        self._scheduler: Scheduler = (
            LatencyScheduler(fps, schedule.action_steps, say)
            if schedule.by_latency
            else SteadyScheduler(0.0 if ensemble else schedule.action_steps / fps)
        )
        self._ages = np.arange(loaded.history, 0, -1) / fps
        self._recent = deque[RawObservation](maxlen=round(loaded.history / fps / self._period) + 1)
        self._began = self._fresh = self._clock.now()
        self._void_before = self._seen = -math.inf
        self._stamps: dict[float, float] = {}
        """Each pending observation's oldest picture."""
        self._too_late, self._damaged_since = 0, math.inf

    def run(
        self,
        seconds: float,
        until: Callable[[float, Array, Array], bool],
        limit: Callable[[Array], Array] = lambda action: action,
        each_tick: Callable[[], None] = lambda: None,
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
                servos.steer_by_policy(ticks, self._lead, self._poses)
                self._trace.limits.add(cycle.limit, self._period)
                elapsed, age = clock.now() - self._began, raw.time - self._seen
                values = (np.round(each, 3).tolist() for each in (raw.state, action))
                self._trace.ticks.append(Tick(*np.round([elapsed, late, age], 4).tolist(), *values))
                waited = self._trace.held_ticks * self._period * self._may_wait
                if until(elapsed - waited, raw.state, action):
                    return True
            each_tick()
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
            self._recent.clear()
            self._scheduler.ask_at = -math.inf
            self._void_before = max(self._stamps, default=-math.inf)
            return None
        self._fresh = self._clock.now()
        self._recent.append(raw)
        return raw

    def _act(self, raw: RawObservation) -> Array | None:
        target = raw.time + self._lead
        while (prediction := self._inference.result()) is not None:
            stamp = self._stamps.pop(prediction.time, prediction.time)
            if not len(prediction.chunk):
                self._ask_again()
            elif prediction.time > self._void_before:
                self._seen, self._damaged_since = stamp, math.inf
                self._adopt(prediction, target)
        due = raw.time >= self._scheduler.ask_at and raw.time not in self._stamps
        if due and not self._inference.busy:
            self._scheduler.asked(raw.time, at_rest=self._ensembler.at(target) is None)
            self._stamps[raw.time] = raw.oldest_stamp
            earlier = tuple(self._nearest(raw.time - age) for age in self._ages)
            self._inference.start(replace(raw, earlier=earlier))
        return self._ensembler.at(target)

    def _nearest(self, time: float) -> RawObservation:
        return min(self._recent, key=lambda raw: abs(raw.time - time))

    def _ask_again(self) -> None:
        now, self._scheduler.ask_at = self._clock.now(), -math.inf
        self._damaged_since = min(self._damaged_since, now)
        if now - self._damaged_since > STALE_AFTER:
            self._ensembler.clear()
        if now - self._damaged_since > CAMERA_TIMEOUT:
            raise StaleCameraError(*DAMAGED)

    def _adopt(self, prediction: Prediction, target: float) -> None:
        before = self._ensembler.at(target)
        self._ensembler.add(self._scheduler.timed(prediction, target))
        after, latency = self._ensembler.at(target), target - prediction.time
        jump = 0.0 if before is None or after is None else np.abs(after - before)[:GRIPPER].max()
        figures = self._clock.now() - self._began, prediction.seconds, jump
        self._trace.arrivals.append(ChunkArrival(*np.round(figures, 4).tolist()))
        self._too_late = self._too_late + 1 if after is None else 0
        if self._too_late >= _LATE_CHUNKS:
            raise IdlePolicyError(
                f"Each chunk is over when it arrives, {latency:.1f} s after its observation.",
                "Use a smaller policy, or a faster computer.",
            )
