"""The soft modes on the twin, pushed by a simulated hand."""

import numpy as np
import pytest
from test_driver import Rig

from so101_core.errors import BusyError, StoppedError
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver import softness
from so101_sim.world import loads

POSE = np.array([0.0, -0.3, 0.1, 0.5, -1.5])
USUAL = [(16, 1000)] * 5


@pytest.fixture
def rig(config):
    rig = Rig(config).start().go(POSE)
    rig.clock.sleep(0.6)
    return rig


def registers(rig):
    return [(servo.get(sts.P_GAIN), servo.get(sts.TORQUE_LIMIT)) for servo in rig.servos[:5]]


def drift(rig, seconds=1.0):
    path = rig.watch(seconds)[:, :5]
    return np.abs(path - path[0]).max()


def shove(rig, force):
    """How far the pan has turned under a sideways push, and after it."""
    start = rig.twin.plant.true_joints()[0]
    loads.push(rig.twin.plant, (0, force, 0))
    pushed = rig.watch(0.8)[-1, 0]
    loads.push(rig.twin.plant, (0, 0, 0))
    return abs(pushed - start), abs(rig.watch(0.8)[-1, 0] - start)


def test_a_spring_yields_comes_back_and_follows_with_no_jump_in_or_out(rig, config):
    stiff, _ = shove(rig, 2.4)
    rig.driver.soften(softness.spring(config.arm))
    assert drift(rig) < 0.02
    assert registers(rig) == [(config.arm.soft_gain, 750)] * 5
    pushed, after = shove(rig, 2.4)
    assert pushed > max(0.06, 3 * stiff)
    assert after < min(0.11, pushed - 0.05)  # The gear's friction holds the rest.
    goal = POSE + np.array([0.4, 0.2, -0.2, 0, 0])
    rig.go(goal).clock.sleep(0.3)
    assert rig.arm.joints()[:5] == pytest.approx(goal, abs=0.1)
    rig.driver.stiffen()
    assert drift(rig) < 0.03
    assert registers(rig) == USUAL


def test_a_spring_resists_with_no_more_than_its_ceiling(rig, config):
    rig.driver.soften(softness.spring(config.arm))
    rig.clock.sleep(0.6)
    plant, strength = rig.twin.plant, rig.twin.scenario.rig.stiffness_scale[0]
    plant.held = True
    plant.put(plant.true_joints() + np.eye(6)[0] * 0.35)
    rig.clock.sleep(0.3)
    assert -plant.data.qfrc_applied[0] / strength == pytest.approx(config.arm.soft_torque, abs=0.04)


def test_a_guided_arm_stays_where_it_is_left_until_a_stop(rig, config):
    rig.driver.soften(softness.guiding(config.arm))
    assert drift(rig) < 0.02
    pushed, after = shove(rig, 2.4)
    assert pushed > 0.2
    assert after == pytest.approx(pushed, abs=0.05)
    with pytest.raises(BusyError, match="guided by hand"):
        rig.go(POSE)
    rig.driver.stop(StoppedError())
    assert drift(rig) < 0.03
    assert registers(rig) == USUAL


@pytest.mark.parametrize("ending", ["killed", "closed"])
def test_the_gains_come_back_however_the_driver_ends(rig, config, ending):
    rig.driver.soften(softness.spring(config.arm))
    rig.clock.sleep(1)
    if ending == "closed":
        rig.driver.close()
        assert registers(rig) == USUAL
    before = rig.twin.plant.true_joints()
    rig.twin.advance(0.5)
    assert drift(rig.start()) < 0.03
    assert rig.twin.plant.true_joints() == pytest.approx(before, abs=0.04)
    assert registers(rig) == USUAL


def test_the_verb_lets_the_stand_in_guide_the_twin(cli):
    run = cli("soft", "--sim", "--guide", "--json")
    assert (run.status, run.json["mode"]) == (0, "guide")
    assert run.json["moved_rad"] > 0.2


@pytest.mark.parametrize(
    ("arguments", "words"), [("--sim --seconds nan", "--seconds is nan"), ("--sim --off", "graph")]
)
def test_the_verb_refuses_bad_input(cli, arguments, words):
    run = cli("soft", *arguments.split())
    assert (run.status, words in run.err) == (2, True)
