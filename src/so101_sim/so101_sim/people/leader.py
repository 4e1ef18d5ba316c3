"""A twin as a leader arm: with its torque off, in a hand that waves it about above the table."""

import numpy as np

from so101_core.frames import Array
from so101_sim.twin import Twin

_STEP = 0.01  # s; one cycle of the follower's driver
# In rad for each joint, which keeps the hand above the table.
_SWING = np.array([0.5, 0.25, 0.3, 0.3, 0.6, 0.4])
_JAW = 0.5  # rad in the middle of its swing, so that it never closes


class Hand:
    def __init__(self, leader: Twin) -> None:
        rng = np.random.default_rng([9, leader.scenario.seed])
        self._leader, self._rates = leader, rng.uniform(0.8, 2.0, 6)
        self._middle = np.append(leader.config.arm.home, _JAW)
        leader.plant.held = True
        leader.plant.put(self.pose(0.0))
        leader.advance(_STEP)

    def pose(self, time: float) -> Array:
        arm = self._leader.arm
        pose = self._middle + _SWING * np.sin(self._rates * time)
        return np.asarray(np.clip(pose, arm.lower, arm.upper))

    def move_with(self, world: Twin) -> None:
        """From now on, as time passes in that twin. It may be the leader itself."""
        began = world.time

        def move() -> None:
            self._leader.plant.put(self.pose(world.time - began))
            if world is not self._leader:
                self._leader.advance(_STEP)
            world.later(_STEP, move)

        move()
