"""The Clock and Camera ports on a twin in the same process, which moves only while they wait."""

from so101_core.job import wait_for_camera
from so101_core.ports import Clock, Frame, Work
from so101_sim.twin import Twin

COMPUTE_COSTS: dict[Work, float] = {
    "wrist_tags": 0.010,
    "overhead_tags": 0.080,
    "scene": 0.060,
    "planning": 0.080,
    "servoing": 0.004,
    "sighting": 0.030,
    "fitting": 1.0,
}
"""Simulated seconds that each computation takes in lockstep; see benchmarks/compute_costs.py."""


class TwinClock:
    def __init__(self, twin: Twin) -> None:
        self._twin = twin

    def now(self) -> float:
        return self._twin.time

    def sleep(self, seconds: float) -> None:
        self._twin.advance(seconds)

    def spent(self, work: Work) -> None:
        self.sleep(COMPUTE_COSTS[work])


class TwinCamera:
    def __init__(self, twin: Twin, name: str, clock: Clock) -> None:
        self._twin, self._name, self._clock = twin, name, clock

    def next_frame(self, after: float) -> Frame:
        exposure = wait_for_camera(
            self._clock, lambda: self._twin.exposure(self._name, after), f"the {self._name} camera"
        )
        return self._twin.renderer.render(exposure)
