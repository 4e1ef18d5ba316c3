"""Which port is the follower's, among twins that stand for arms."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from so101.setup import arms
from so101.target import Target
from so101_core.errors import BadInputError, BusLostError
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import sample_scenario


@pytest.fixture
def plug(config, monkeypatch):
    twins = {}

    def add(port, gripper_span):
        scenario = sample_scenario(config, profile_named("ideal"), 0)
        rig = replace(scenario.rig, gripper_span_deg=gripper_span)
        twins[port] = Twin(config, replace(scenario, rig=rig))
        return twins[port]

    monkeypatch.setattr(arms, "usb_ports", lambda: list(twins))
    monkeypatch.setattr(arms, "SerialLink", lambda p, _: MemoryLink(twins[p].bus, twins[p].advance))
    return add


class Hand:
    def __init__(self, twin=None):
        self.twin, self.asked = twin, 0

    def do(self, request, meanwhile=None):
        self.asked += 1
        if self.twin is not None:
            self.twin.plant.put(self.twin.plant.true_joints() + 0.6 * np.eye(6)[5])
            self.twin.advance(0.05)
        return True


def test_a_leader_is_told_by_its_trigger_without_a_question(plug):
    plug("/a", 108), plug("/b", 133)
    assert arms.find_arms(Target(), hand := Hand()) == (Path("/b"), Path("/a"))
    assert not hand.asked


def test_of_two_followers_it_is_the_one_whose_jaw_is_moved(plug):
    plug("/a", 133)
    second = plug("/b", 133)
    with pytest.raises(BadInputError, match="--port: /a, /b"):
        arms.find_arms(Target(), Hand())
    assert arms.find_arms(Target(), Hand(second)) == (Path("/b"), None)


def test_without_a_terminal_it_does_not_guess(plug):
    plug("/a", 133)
    with pytest.raises(BadInputError, match="so101 setup --port /a"):
        arms.find_arms(Target(), None)


def test_an_arm_without_power_is_named(plug):
    plug("/a", 133).bus.switch(False)
    with pytest.raises(BusLostError, match="On /a, 0 of 6 servos answer"):
        arms.find_arms(Target(), Hand())
