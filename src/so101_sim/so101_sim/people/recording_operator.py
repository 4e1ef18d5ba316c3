"""A simulated operator who looks in on a recording, and moves what is asked for."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from so101_core.frames import quaternion, transform, turn_z
from so101_core.layout import CUBE_TURNS
from so101_core.operator import OperatorRequest
from so101_sim.twin import Twin
from so101_sim.world import loads
from so101_sim.world.footprint import Footprint
from so101_sim.world.profiles import Profile
from so101_sim.world.scenario import BEYOND_EPISODES, Scenario, sample_scenario

_COMING = (0.3, 1.0)  # least and most s until the hand reaches in
_WORKING = (0.4, 0.8)  # least and most s until it has moved things
_LINGERING = (0.5, 2.0)  # least and most s for which it stays after that
_HAND = 0.09, 0.16  # m, its width and length
_ELSEWHERE = 0.03  # m that the plate is moved at least; twice what the recorder needs to see
_MOST_SAMPLES = 50  # bounds the search for such a place


class RecordingOperator:
    def __init__(self, twin: Twin, profile: Profile) -> None:
        self.twin, self._profile = twin, profile
        self._rng = np.random.default_rng([8, twin.scenario.seed])

    def begin_again(self, episodes: int) -> None:
        """Lay the table afresh for a dataset that has this many, so that none is repeated."""
        self._rng = np.random.default_rng([8, self.twin.scenario.seed, episodes])
        self.twin.restage(scenario := self._sample())
        self._lay_cube(scenario)

    def next_episode(self) -> None:
        """Draws again what a profile draws for each episode. Things stay where they lie."""
        now = self.twin.scenario
        conditions = replace(self._sample().conditions, clutter=now.conditions.clutter)
        self.twin.restage(replace(now, seed=self._seed(), conditions=conditions))

    def ask(self, request: OperatorRequest) -> None:
        """Returns at once. The hand comes, works, and rests over the table before it goes."""
        times = np.cumsum([self._rng.uniform(*span) for span in (_COMING, _WORKING, _LINGERING)])
        self.twin.later(times[0], lambda: self._show_hand(self.twin.scenario.plate))
        self.twin.later(times[1], lambda: self._rearrange(with_cube=request.kind == "help"))
        self.twin.later(times[2], lambda: self._show_hand(None))

    def _show_hand(self, over: Footprint | None) -> None:
        self.twin.restage(replace(self.twin.scenario, hand=over and self._hand(over)))

    def _hand(self, over: Footprint) -> Footprint:
        """It comes from the front or a side."""
        return Footprint(over.x, over.y, math.pi + self._rng.uniform(-1.6, 1.6), *_HAND)

    def _rearrange(self, with_cube: bool) -> None:
        twin, now = self.twin, self.twin.scenario
        x, y = twin.plant.data.joint("cube").qpos[:2].tolist()
        across = math.sqrt(2) * twin.config.cube.size
        for _ in range(_MOST_SAMPLES):
            sampled = self._sample(*([] if with_cube else [Footprint(x, y, 0, across, across)]))
            if (
                math.dist((sampled.plate.x, sampled.plate.y), (now.plate.x, now.plate.y))
                > _ELSEWHERE
            ):
                break
        conditions = replace(now.conditions, clutter=sampled.conditions.clutter)
        # The hand stays beside the plate, so that the plate's move shows before the hand has gone.
        beside = replace(sampled.plate, x=sampled.plate.x + 0.14)
        hand = replace(self._hand(beside), yaw=math.pi + self._rng.uniform(-0.8, 0.8))
        twin.restage(replace(now, plate=sampled.plate, conditions=conditions, hand=hand))
        if with_cube:
            self._lay_cube(sampled)

    def _lay_cube(self, scenario: Scenario) -> None:
        config, plant, spot = self.twin.config, self.twin.plant, scenario.cube
        turned = turn_z(spot.yaw) @ transform(rotation=CUBE_TURNS[scenario.cube_turn])
        position = spot.x, spot.y, config.table.height + config.cube.size / 2
        loads.put_cube(plant, position, np.roll(quaternion(turned), 1))
        mujoco.mj_forward(plant.model, plant.data)

    def _seed(self) -> int:
        return int(self._rng.integers(2 * BEYOND_EPISODES, 2**62))

    def _sample(self, *occupied: Footprint) -> Scenario:
        config, rig = self.twin.config, self.twin.scenario.rig
        sampled = sample_scenario(config, self._profile, self._seed(), rig.seed, occupied=occupied)
        return replace(sampled, rig=rig)
