"""The twin, whole. Controllers may touch only its `bus` and the frames that it renders."""

from collections import deque

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.kinematics import load_model
from so101_sim.cameras import CAMERAS, Exposure, Renderer, Shutter
from so101_sim.judge import Judge
from so101_sim.plant import Plant
from so101_sim.scenario import Scenario
from so101_sim.scene_mjcf import TIMESTEP, build_model
from so101_sim.wire import VirtualBus

# Limp and folded onto its stops, as the driver leaves it. It settles for the first half second.
_SWITCHED_OFF = np.array([0.0, -1.7, 1.55, -1.5, 0.0, 0.0])
_SETTLE_TIME = 0.5
_MEMORY = 0.8


class Twin:
    def __init__(self, config: Config, scenario: Scenario) -> None:
        self.scenario = scenario
        arm = load_model(config.arm.model)
        model = build_model(config, arm, scenario)
        self.plant = Plant(model, arm, scenario)
        rng = np.random.default_rng([5, scenario.seed])
        self.bus = VirtualBus(self.plant.servos, scenario.rig.reply_loss, rng)
        self.shutters = {name: Shutter(name, config, scenario) for name in CAMERAS}
        self.renderer = Renderer(model, config, scenario)
        self.judge = Judge(self.plant, config, scenario)
        self._steps = 0
        self._wanted = 0.0
        self._past: deque[Array] = deque(maxlen=round(_MEMORY / TIMESTEP))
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
            self._past.append(self.plant.data.qpos.copy())
            self._steps += 1

    def exposure(self, camera: str, after: float) -> Exposure | None:
        """The newest frame to have arrived, if it is stamped later than `after`."""
        shutter = self.shutters[camera]
        index = shutter.newest(self.time)
        if not shutter.plugged_in or shutter.stamp(index) <= after:
            return None
        middle, half = index * shutter.period, shutter.flaws.exposure_s / 2
        start, during, end = (self._qpos_at(middle + dt) for dt in (-half, 0, half))
        return Exposure(camera, index, shutter.stamp(index), (start, during, end), shutter.covered)

    def close(self) -> None:
        self.renderer.close()

    def _qpos_at(self, time: float) -> Array:
        steps_ago = self._steps - round(time / TIMESTEP)
        return self._past[-1 - min(max(steps_ago, 0), len(self._past) - 1)]
