"""Each disturbance does to a pick what its name says, and only when its cue comes."""

import math
from dataclasses import replace

import mujoco
import numpy as np
import pytest
from blind_pick import CUBE, BlindPick, easy_scenario

from so101_core.frames import apply
from so101_core.joints import GRIPPER, LIFT
from so101_hardware.bus import sts3215 as sts
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS
from so101_sim.faults.disturbances import Disturbance
from so101_sim.twin import Twin
from so101_sim.world.footprint import Footprint
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import Clutter, sample_scenario
from so101_sim.world.scene_mjcf import OBSTACLE

ON_THE_TABLE = 0.02


@pytest.fixture
def disturbed(config):
    """The driver does not look out for collisions, so that the disturbance runs its course."""
    heedless = config.model_copy(
        update={"arm": config.arm.model_copy(update={"collision_force": 0})}
    )

    def build(name, scenario=None):
        twin = Twin(heedless, scenario or easy_scenario(config))
        if name:
            Disturbance(twin, name)
        return BlindPick(twin)

    return build


@pytest.mark.parametrize("name", sorted(set(DISTURBANCE_KINDS) - {"sag", "perception_offset"}))
def test_nothing_befalls_an_arm_at_rest(disturbed, name):
    verdict = disturbed(name).twin.verdict()
    assert (verdict.disturbance, verdict.disturbed, verdict.disturbed_at_s) == (name, False, None)


@pytest.mark.parametrize("seed", range(3))
def test_the_cube_slides_30_mm_in_the_descent_and_keeps_off_the_clutter(disturbed, config, seed):
    scenario = easy_scenario(config, seed)
    clutter = Footprint(CUBE.x, CUBE.y + 0.06, 0, 0.2, 0.07)
    things = (Clutter(clutter, False, 0.005, (0.1,) * 3),)
    scenario = replace(scenario, conditions=replace(scenario.conditions, clutter=things))
    pick = disturbed("cube_moved", scenario)
    pick.hover()
    pick.move_to(np.array([CUBE.x, CUBE.y, 0.05]))
    pick.wait(0.3)
    x, y, z = pick.cube.xpos
    assert math.dist((x, y), (CUBE.x, CUBE.y)) == pytest.approx(0.03, abs=0.0015)
    assert (y < CUBE.y, z < ON_THE_TABLE) == (True, True)
    assert 1 < pick.twin.verdict().disturbed_at_s < pick.twin.time - 0.8


def test_a_knock_frees_the_cube_once_and_without_flinging_it(disturbed):
    pick = disturbed("cube_knocked")
    pick.pick()
    pick.wait(1.5)
    verdict, steps = pick.twin.verdict(), np.diff(pick.twin.track()[:, 6:8], axis=0)
    assert (verdict.lifted, verdict.disturbed, verdict.violation) == (True, True, None)
    assert pick.cube.xpos[2] < ON_THE_TABLE
    assert np.linalg.norm(steps, axis=1).max() < 0.12  # 1.2 m/s: the jaws' squeeze spits it out.
    assert not pick.twin.plant.data.xfrc_applied.any()


@pytest.mark.parametrize(("name", "kept"), [(None, True), ("slippery", False)])
def test_a_slippery_cube_escapes_the_grip_that_holds_a_plain_one(disturbed, name, kept):
    pick = disturbed(name)
    pick.pick()
    pick.carry()
    pick.wait(0.5)
    assert (bool(pick.twin.verdict().disturbed), pick.cube.xpos[2] > 0.06) == (not kept, kept)


@pytest.mark.parametrize("seed", range(3))
def test_a_knocked_camera_misplaces_the_fingertips_by_over_a_centimetre(config, seed):
    twin = Twin(config, easy_scenario(config, seed))

    def seen():
        mujoco.mj_forward(twin.plant.model, twin.plant.data)
        camera = twin.plant.data.camera("wrist")
        return (twin.judge.tool_point() - camera.xpos) @ camera.xmat.reshape(3, 3)

    before = seen()
    Disturbance(twin, "perception_offset")
    assert 0.013 < math.dist(before, seen()) < 0.03


@pytest.mark.parametrize(("seed", "carrying"), [(0, True), (3, False)])
def test_the_arm_runs_into_the_obstacle_which_then_goes(disturbed, config, seed, carrying):
    pick = disturbed("collision", easy_scenario(config, seed))
    if carrying:
        pick.pick()
        assert not pick.twin.verdict().disturbed
        pick.carry()
    else:
        pick.hover()
    pick.wait(1.6)
    assert (pick.twin.verdict().disturbed, pick.twin.verdict().violation) == (True, "collision")
    assert pick.twin.plant.data.body(OBSTACLE).xpos[2] < -0.5
    assert 15 <= np.sum(pick.twin.track()[:, -5] > 0) <= 19


@pytest.mark.parametrize("volts", [5.0, 7.4])
@pytest.mark.slow
def test_a_sagging_shoulder_works_harder_but_neither_trips_nor_falls(disturbed, config, volts):
    scenario = easy_scenario(config)

    def mean_duty(name):
        pick = disturbed(name, replace(scenario, rig=replace(scenario.rig, supply_v=volts)))
        servo, duties = pick.twin.bus.servos[LIFT], []
        pick.wiring.driver.on_cycle = lambda: duties.append(abs(servo.get(sts.LOAD)))
        for pose in (np.array([0, 0.1, -0.1, 1.1, -1.5]), pick.paths.home):
            pick.arm.follow(pick.paths.free_move(pick.arm.joints(), pose, 0.4))
            pick.wait(2.2)
            assert math.degrees(abs(pick.twin.plant.true_joints()[LIFT] - pose[LIFT])) < 1.5
        assert pick.twin.verdict().violation is None
        return np.mean(duties)

    assert mean_duty("sag") > 1.1 * mean_duty(None)


@pytest.mark.parametrize(("name", "least", "most"), [(None, 0, 0.1), ("gripper_timing", 0.3, 0.8)])
def test_a_late_jaw_sets_off_late_and_still_arrives(disturbed, name, least, most):
    pick = disturbed(name)
    began, jaw = pick.twin.time, pick.twin.plant.true_joints()[GRIPPER]
    while pick.twin.time < began + 2.5:
        pick.wiring.driver.grip(0.6)
        pick.wait(0.01)
        if pick.twin.plant.true_joints()[GRIPPER] < jaw + 0.01:
            waited = pick.twin.time - began
    assert least < waited < most
    assert pick.twin.plant.true_joints()[GRIPPER] == pytest.approx(0.6, abs=0.03)


def test_a_late_jaw_still_moves_after_the_plate_is_laid_anew(disturbed):
    pick = disturbed("gripper_timing")
    pick.wait(0.3)
    pick.twin.restage(pick.twin.scenario)
    pick.wiring.driver.grip(0.6)
    pick.wait(2.5)
    assert pick.twin.plant.true_joints()[GRIPPER] == pytest.approx(0.6, abs=0.03)


def test_the_judge_knows_the_tool_point_on_the_table(config):
    scenario = sample_scenario(config, PROFILES["harsh"], 0)
    rig = replace(scenario.rig, link_error_mm=np.zeros((6, 3)))
    twin, q = Twin(config, replace(scenario, rig=rig)), np.array([0.4, 0.2, -0.3, 1.0, 0.5, 0.3])
    twin.plant.put(q)
    expected = apply(rig.base.matrix(), twin.arm.tool_pose(q)[:3, 3])
    assert twin.judge.tool_point() == pytest.approx(expected, abs=1e-6)
