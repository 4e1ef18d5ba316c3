"""A pick by the real driver that is told where things lie, so that no frame is rendered."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from harness.driven_twin import DrivenTwin
from so101_core import ik
from so101_core.errors import BlockedError
from so101_core.frames import UP, transform
from so101_core.joints import GRIPPER, ROLL
from so101_pick_place.grasps.grasp import GraspPlanner
from so101_pick_place.objects.cube import TaggedCube
from so101_sim.world.footprint import Footprint
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

CUBE, PLATE = Footprint(0.24, 0.12, 0.4, 0.03, 0.03), Footprint(0.24, -0.12, 0.2, 0.1, 0.1)


def easy_scenario(config, seed=0):
    return replace(sample_scenario(config, PROFILES["ideal"], seed), cube=CUBE, plate=PLATE)


class BlindPick:
    def __init__(self, twin):
        self.twin, self.wiring = twin, DrivenTwin(twin, twin.config)
        self.arm, self.paths = self.wiring.arm, self.wiring.driver.paths
        self.cube = twin.plant.data.body("cube")
        pose = transform(self.cube.xpos, self.cube.xmat.reshape(3, 3))
        self._grasp = GraspPlanner(self.paths, twin.config, TaggedCube(twin.config).model).plan(
            pose
        )
        self.wait(0.5)

    def wait(self, seconds):
        self.wiring.clock.sleep(seconds)

    def hover(self):
        self.arm.start_grip(0.6)
        with suppress(BlockedError):
            self.arm.follow(self.paths.free_move(self.arm.joints(), self._grasp.hover))

    def descend(self):
        self.arm.grip(0.6)
        self.arm.follow(self.paths.timed([self.arm.joints()[:5], self._grasp.joints], 0.3))

    def close(self, effort=None):
        self.wiring.driver.grip(self.twin.arm.lower[GRIPPER], effort)
        self.wait(0.7)

    def lift(self):
        self.move_to(self.twin.arm.tool_pose(self.arm.joints())[:3, 3] + 0.07 * UP)

    def carry(self):
        plate = self.twin.scenario.plate
        self.move_to(np.array([plate.x, plate.y, 0.09]))

    def move_to(self, position):
        model, q = self.twin.arm, self.arm.joints()
        target = ik.ToolTarget(position, model.pitch(q), q[ROLL], np.zeros(3))
        end = ik.nearest(model, target, ik.Limits.of(model), q[:5])
        with suppress(BlockedError):
            self.arm.follow(self.paths.timed([q[:5], end]))

    def pick(self, effort=None):
        self.hover()
        self.descend()
        self.close(effort)
        self.lift()
