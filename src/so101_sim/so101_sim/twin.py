"""The twin, whole. Controllers may touch only its `bus` and the frames that it renders."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_sim.judge import Judge, Verdict
from so101_sim.rendering.cameras import Exposure, Renderer, Shutter, Stage
from so101_sim.servos.wire import VirtualBus
from so101_sim.tabletop_judge import TabletopJudge
from so101_sim.world.plant import Plant
from so101_sim.world.rig import as_told
from so101_sim.world.scenario import Scenario
from so101_sim.world.scene_mjcf import TIMESTEP, build_model

# Folded onto its stops with the torque off, as the driver leaves it.
_SWITCHED_OFF = np.array([0.0, -1.7, 1.55, -1.5, 0.0, 0.0])
_SETTLE_TIME = 0.5  # s in which the arm sinks onto its stops, and the cube onto the table
_MEMORY = 0.8  # s of past poses; longer than any camera's delay
TRACK_RATE = 10
"""States a second that are kept of an episode, for filming it afterwards."""
_TRACK_STEPS = round(1 / TRACK_RATE / TIMESTEP)


class Mishap(Protocol):
    """What a twin needs of a Disturbance."""

    name: str
    fired_at: float | None

    def step(self) -> None: ...


class Twin:
    def __init__(self, config: Config, scenario: Scenario, mjcf: Path | None = None) -> None:
        """With `mjcf`, that file's bodies are the arm."""
        self.config = config = as_told(config, scenario.rig)
        """What the controller may be given."""
        self.scenario, self._mjcf = scenario, mjcf
        self.arm = arm = config.arm.nominal
        self.disturbance: Mishap | None = None
        model = build_model(config, arm, scenario, mjcf)
        self.plant = Plant(model, arm, scenario)
        rng = np.random.default_rng([5, scenario.seed])
        self.bus = VirtualBus(self.plant.servos, scenario.rig.reply_loss, rng)
        self.shutters = {name: Shutter(name, config, scenario) for name in config.cameras.names}
        self.renderer = Renderer(model, config, scenario)
        self._stage = self.renderer.stage
        self.judge = self._new_judge()
        self._agenda: list[tuple[float, Callable[[], None]]] = []
        self._steps = 0
        self._wanted = 0.0
        self._past: deque[Array] = deque(maxlen=round(_MEMORY / TIMESTEP))
        self._track: deque[tuple[float, Array]] = deque(
            maxlen=round(2 * self.judge.time_limit * TRACK_RATE)
        )
        self.plant.put(np.clip(_SWITCHED_OFF, arm.lower + 0.04, arm.upper - 0.04))
        self.advance(_SETTLE_TIME)
        self.judge.begin()

    @property
    def time(self) -> float:
        return self._wanted

    def advance(self, seconds: float) -> None:
        self._wanted += seconds
        while (self._steps + 0.5) * TIMESTEP <= self._wanted:
            self.plant.step()
            self.judge.watch()
            if self.disturbance is not None:
                self.disturbance.step()
            self._past.append(self.plant.state())
            self._steps += 1
            if not self._steps % _TRACK_STEPS:
                self._track.append((self.plant.data.time, self._past[-1]))
        while self._agenda and self._agenda[0][0] <= self._wanted:
            self._agenda.pop(0)[1]()

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        self._agenda.append((self.time + seconds, action))
        self._agenda.sort(key=lambda entry: entry[0])

    def restage(self, scenario: Scenario) -> None:
        """Go on with the arm and the cube as they are, and all else as in this scenario.

        It must be of the same rig. A new episode begins, without any disturbance.
        """
        model = build_model(self.config, self.arm, scenario, self._mjcf)
        self.scenario, self._stage, self.disturbance = scenario, Stage(model, scenario), None
        self.plant.move_to(model, scenario)
        self.bus.servos[:] = self.plant.servos  # a disturbance may have stood between them
        self.judge = self._new_judge()

    def exposure(self, camera: str, after: float) -> Exposure | None:
        """The newest frame to have arrived, if it is stamped later than `after`."""
        shutter = self.shutters[camera]
        index = shutter.newest(self.time)
        if not shutter.plugged_in or shutter.stamp(index) <= after:
            return None
        return self.exposure_number(camera, index)

    def exposure_number(self, camera: str, index: int) -> Exposure:
        """It need not have arrived. Unless its exposure is over, it shows the present instead."""
        shutter = self.shutters[camera]
        middle, half = index * shutter.period, shutter.flaws.exposure_s / 2
        start, during, end = (self._state_at(middle + dt) for dt in (-half, 0, half))
        count = self.plant.model.nq
        poses = start[:count], during[:count], end[:count]
        stamp, obstacle = shutter.stamp(index), during[count:]
        return Exposure(
            camera, index, stamp, poses, shutter.covered, obstacle, self._stage, shutter.mirrored
        )

    def verdict(self) -> Verdict:
        """The judge's, with what befell the episode."""
        verdict, mishap = self.judge.verdict(), self.disturbance
        if mishap is None:
            return verdict
        if mishap.fired_at is not None:
            when = round(max(mishap.fired_at - self.judge.started, 0.0), 2)
            verdict = replace(verdict, disturbed=True, disturbed_at_s=when)
        return replace(verdict, disturbance=mishap.name)

    def track(self) -> Array:
        """The true states since the episode began, one in each row."""
        return np.array([state for time, state in self._track if time >= self.judge.started])

    def close(self) -> None:
        self.renderer.close()

    def _new_judge(self) -> Judge:
        kind = Judge if self.scenario.tabletop is None else TabletopJudge
        return kind(self.plant, self.config, self.scenario)

    def _state_at(self, time: float) -> Array:
        steps_ago = self._steps - round(time / TIMESTEP)
        return self._past[-1 - min(max(steps_ago, 0), len(self._past) - 1)]
