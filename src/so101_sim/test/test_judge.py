"""The judge, on an arm that is posed and stepped here, with no servos or controller."""

import math
from dataclasses import replace

import mujoco
import numpy as np
import pytest

from so101_core import ik
from so101_core.frames import apply
from so101_core.joints import JOINTS
from so101_core.kinematics import load_model
from so101_sim.judge import Judge
from so101_sim.servos.servo import TRIPS
from so101_sim.world.footprint import Footprint
from so101_sim.world.plant import Plant
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario
from so101_sim.world.scene_mjcf import build_model

ARM = load_model()
BETWEEN_JAWS = np.array([-0.0152, 0, -0.002])
CUBE, PLATE = Footprint(0.22, 0, 0, 0.03, 0.03), Footprint(0.22, 0.1, 0, 0.1, 0.1)


class Puppet:
    def __init__(self, config):
        scenario = replace(sample_scenario(config, PROFILES["ideal"], 0), cube=CUBE, plate=PLATE)
        self.plant = Plant(build_model(config, ARM, scenario), ARM, scenario)
        self.goal, self.jaw = self.reaching(0.22, 0, 0.013), 0.6
        self.plant.put(np.append(self.goal, self.jaw))
        mujoco.mj_forward(self.plant.model, self.plant.data)
        self.judge = Judge(self.plant, config, scenario)
        self._dofs = [self.plant.model.joint(name).dofadr[0] for name in JOINTS]

    def reaching(self, *position):
        target = ik.ToolTarget(np.array(position), math.pi / 2, ARM.level_roll, BETWEEN_JAWS)
        return ik.solve(ARM, target, ik.Limits.of(ARM))

    def run(self, seconds, goal=None, jaw=None):
        data, dofs = self.plant.data, self._dofs
        start, self.goal = self.goal, self.goal if goal is None else goal
        self.jaw = self.jaw if jaw is None else jaw
        for share in np.linspace(0, 1, round(seconds / self.plant.model.opt.timestep)):
            error = np.append(start + share * (self.goal - start), self.jaw) - data.qpos[dofs]
            limit = np.array([5] * 5 + [0.5])
            torque = np.clip(60 * error - data.qvel[dofs], -limit, limit)
            data.qfrc_applied[dofs] = data.qfrc_bias[dofs] + torque
            mujoco.mj_step(self.plant.model, data)
            self.judge.watch()
        return self.judge.verdict()

    def lift(self):
        self.run(0.8, jaw=0.0)
        return self.run(0.5, self.reaching(0.22, 0, 0.05))

    def set_down(self):
        self.lift()
        self.run(0.6, self.reaching(0.22, 0.08, 0.05))
        return self.run(0.6, self.reaching(0.22, 0.08, 0.0146))

    def let_go(self):
        self.run(0.1, jaw=0.6)
        aside = apply(ARM.tool_pose(self.goal), BETWEEN_JAWS + np.array([0.005, 0, 0]))
        return self.run(0.2, self.reaching(*aside))


@pytest.fixture
def puppet(config):
    return Puppet(config)


def test_a_cube_is_placed_once_it_has_rested_for_half_a_second(puppet):
    puppet.set_down()
    assert not puppet.let_go().placed
    verdict = puppet.run(0.5)
    assert (verdict.lifted, verdict.placed, verdict.violation) == (True, True, None)
    assert verdict.error_mm == pytest.approx(20, abs=2)
    assert (verdict.cube_start_m, verdict.target_m) == ((0.22, 0), (0.22, 0.1))


def test_a_cube_pushed_along_the_table_was_never_lifted(puppet):
    puppet.run(0.8, jaw=0.0)
    puppet.run(0.5, puppet.reaching(0.22, 0.03, 0.013))
    puppet.let_go()
    verdict = puppet.run(1.0)
    assert verdict.error_mm == pytest.approx(70, abs=3)
    assert (verdict.lifted, verdict.placed) == (False, False)


def test_a_cube_still_in_the_jaws_is_not_placed(puppet):
    puppet.set_down()
    verdict = puppet.run(1.0)
    assert (verdict.lifted, verdict.placed, verdict.violation) == (True, False, None)


def test_a_cube_that_rests_only_after_40_seconds_is_not_placed(puppet):
    puppet.set_down()
    puppet.plant.data.time = 39.6
    puppet.let_go()
    assert not puppet.run(1.0).placed


@pytest.mark.parametrize(("depth", "violation"), [(0.0015, None), (0.03, "collision")])
def test_pressing_on_the_table_with_over_10_newtons_fails_the_episode(puppet, depth, violation):
    puppet.set_down()
    puppet.let_go()
    puppet.run(0.4, puppet.reaching(0.22, 0.08, 0.07))
    puppet.run(0.4, puppet.reaching(0.22, -0.05, 0.07))
    puppet.run(0.4, puppet.reaching(0.22, -0.05, 0.01))
    verdict = puppet.run(1.0, puppet.reaching(0.22, -0.05, 0.005 - depth))
    model, data, wrench, normal = puppet.plant.model, puppet.plant.data, np.zeros(6), 0.0
    for index, geoms in enumerate(data.contact.geom):
        if model.geom("cube").id not in geoms:
            mujoco.mj_contactForce(model, data, index, wrench)
            normal += wrench[0]
    assert verdict.peak_force_n >= normal - 0.01 > 1
    assert (verdict.violation, verdict.placed) == (violation, violation is None)


def test_the_arm_hitting_itself_is_a_collision(puppet):
    puppet.goal = np.array([0, -1.5, 1.0, 0.5, 0])
    puppet.plant.put(np.append(puppet.goal, 0.6))
    assert puppet.run(0.2).violation is None
    assert puppet.run(1.0, np.array([0, -1.5, 1.6, 1.6, 0])).violation == "collision"


def test_a_protection_trip_fails_the_episode_even_after_it_clears(puppet):
    puppet.set_down()
    puppet.plant.servos[2].status = TRIPS
    puppet.let_go()
    puppet.plant.servos[2].status = 0
    verdict = puppet.run(1.0)
    assert (verdict.placed, verdict.violation) == (False, "protection_trip")
