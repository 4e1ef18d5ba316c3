"""A twin that follows another, judged by both their true states; and `so101 teleop`'s keys."""

import os
import pty
import select
import subprocess
import sys
import time
from dataclasses import replace
from unittest.mock import ANY

import numpy as np
import pytest
from test_driver import Rig
from test_serial_port import registers, twin

from so101_core.errors import BadInputError, BusLostError, ServoFaultError
from so101_core.joints import GRIPPER, ROLL
from so101_data.reader import Dataset
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import Calibration
from so101_recorder.teleoperation.following import Teleoperation
from so101_recorder.teleoperation.leader import Leader

FAR = np.array([-0.6, 0.1, -0.2, 0.6, -1.0, 0.8])


class Pair:
    def __init__(self, config, pose=FAR, follower=None):
        self.follower, self.hand = follower or Rig(config).start(), Rig(config, "ideal", seed=4)
        self.hand.twin.plant.held = True
        self.put(pose)
        self.leader = Leader(self.hand.bus, self.hand.twin.arm, Expectation())
        self.path, self.said = [], []
        self.link = Teleoperation(
            self.leader, self.follower.driver, self.follower.clock, self.said.append
        )
        self.follower.driver.on_cycle = lambda: self.path.append(self.truth())

    def truth(self):
        return self.follower.twin.plant.true_joints()

    def put(self, pose):
        self.hand.twin.plant.put(pose)
        self.hand.twin.advance(0.004)

    def follow(self, seconds, pose=None):
        began = self.follower.twin.time

        def over(_leader):
            elapsed = self.follower.twin.time - began
            if pose is not None:
                self.put(pose(elapsed))
            return elapsed >= seconds

        self.link.follow(over)


def test_it_engages_without_a_jump_though_the_leader_moves_meanwhile(config):
    pair, moved = Pair(config), FAR + np.array([0.5, -0.3, 0.2, 0, 0.4, -0.5])
    pair.follower.twin.later(1.0, lambda: pair.put(moved))
    pair.link.engage()
    pair.follow(2.5)
    assert np.abs(np.diff(pair.path, axis=0)).max() / 0.01 < 1.6
    assert pair.follower.twin.judge.verdict().violation is None
    assert pair.truth() == pytest.approx(moved, abs=0.15)
    assert pair.hand.torques() == [0] * 6


def test_the_goals_are_the_leaders_with_nothing_fed_forward(config):
    pair = Pair(config)
    pair.link.engage()
    pair.follow(2.5)
    theirs = [servo.get(sts.POSITION) for servo in pair.hand.servos[:5]]
    ours = [servo.get(sts.GOAL_POSITION) for servo in pair.follower.servos[:5]]
    assert ours == pytest.approx(theirs, abs=1)


def test_a_joint_that_is_held_up_does_not_trip_its_overload(config):
    pair = Pair(config)
    pair.link.engage()
    pair.follow(2.0)
    pair.follower.faults.set(["jam:shoulder_pan"])
    pair.follow(4.0, lambda time: FAR + min(0.25 * time, 0.5) * np.eye(6)[0])
    assert abs(pair.follower.driver.monitor.duties()[0]) < 0.7
    assert pair.link.limits.seconds()["contact"] > 2
    assert pair.follower.driver.fault is None
    pair.follower.faults.set([])
    pair.follow(2.5)
    assert pair.truth()[0] == pytest.approx(FAR[0] + 0.5, abs=0.1)


def test_a_joint_that_may_push_hard_does_not_trip_its_overload(config):
    pair = Pair(config.changed("arm", collision_force=0, contact_force=30))
    pair.link.engage()
    pair.follow(2.0)
    pair.follower.faults.set(["jam:shoulder_pan"])
    pair.follow(4.0, lambda _time: FAR + np.eye(6)[0])
    assert 0.6 < abs(pair.follower.driver.monitor.duties()[0]) < 0.8
    assert pair.follower.driver.fault is None
    pair.follower.faults.set([])
    pair.follow(1.0)
    assert pair.truth()[0] == pytest.approx(FAR[0] + 1, abs=0.1)


def test_a_wrist_that_turns_through_its_encoders_end_is_not_followed_the_long_way(config):
    pair, roll = Pair(config), np.eye(6)[ROLL]
    pair.link.engage()
    pair.follow(4.0, lambda time: FAR - roll * min(time, 3))
    assert pair.hand.servos[ROLL].get(sts.POSITION) > 3000
    assert pair.truth()[ROLL] < -2.5


def test_wrists_whose_zeros_differ_are_matched(config):
    pair = Pair(config, FAR + 2.5 * np.eye(6)[ROLL])
    before = pair.truth()[ROLL]
    assert pair.link.match_wrists() == pytest.approx(-1.5, abs=0.15)
    pair.link.engage()
    pair.follow(2.0)
    assert pair.truth()[ROLL] == pytest.approx(before, abs=0.05)


def test_the_gripper_goes_by_the_share_of_its_range(config):
    pair = Pair(config)
    own = pair.leader.calibration.joints
    share = (pair.hand.servos[GRIPPER].get(sts.POSITION) - own[5].range_min) / own[5].span
    other = Calibration((*own[:5], replace(own[5], range_min=1000, range_max=1500, drive_mode=1)))
    assert pair.leader.ticks_for(other)[GRIPPER] == pytest.approx(1500 - 500 * share, abs=1)


def test_a_leader_that_falls_silent_leaves_the_follower_holding(config):
    pair = Pair(config)
    pair.link.engage()
    pair.follow(2.0)
    pair.hand.faults.set(["chain_break:wrist_flex"])
    with pytest.raises(BusLostError, match="leader's wrist_flex has stopped answering"):
        pair.follow(1.0)
    assert np.ptp(pair.follower.watch(0.5), axis=0).max() < 0.02
    assert pair.follower.torques() == [1] * 6


def test_an_arm_that_is_no_leader_is_refused(config):
    with pytest.raises(BadInputError, match="torque is on, so it may be the follower"):
        Leader((rig := Rig(config).start()).bus, rig.twin.arm, Expectation())
    with pytest.raises(ServoFaultError, match="elbow_flex has never been calibrated"):
        Leader(Rig(config, faults=["uncalibrated:elbow_flex"]).bus, rig.twin.arm, Expectation())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--sim"], "Give --seconds"),
        (["--sim", "--seconds", "nan"], "more than 0"),
        (["--port", "a", "--seconds", "1"], "Give both arms"),
        (["--port", "a", "--leader", "./a"], "are the same"),
        (["--sim", "--seconds", "1", "--size", "big"], "such as 320x240"),
    ],
)
def test_bad_options_are_named(cli, arguments, words):
    run = cli("teleop", *arguments)
    assert (run.status, words in run.err) == (2, True)


def test_a_timed_episode_is_stored_unjudged_and_plays_back(cli, tmp_path):
    run = cli("teleop", "--sim", "--seconds", 2, "--out", tmp_path, "--size", "32x24", "--json")
    assert run.json == {"episodes": 1, "kept": 1, "discarded": 0, "limited_s": ANY}
    dataset = Dataset(tmp_path)
    table = dataset.table(episode := dataset.episodes[0])
    assert 55 <= episode.length <= 61
    assert dataset.note(episode, table).outcome == "unjudged"
    played = cli("replay", tmp_path, "--sim", "--json").json
    assert played["frames"] == episode.length
    assert max(played["rms_deg"].values()) < 2 < np.ptp(table["observation.state"], axis=0).min()


@pytest.mark.wall_clock
@pytest.mark.slow
def test_the_keys_keep_redo_and_end_episodes_between_two_serial_ports(tmp_path):
    near, far = pty.openpty()
    heard = ""

    def answer(words, key, pause=0.0):
        nonlocal heard
        while words not in heard:
            assert select.select([near], [], [], 60)[0], heard
            heard += os.read(near, 4096).decode()
        heard = heard.partition(words)[2]
        time.sleep(pause)
        os.write(near, key)

    with twin(tmp_path / "f") as port, twin(tmp_path / "l", "--leader", "--seed", 10) as leader:
        command = [sys.executable, "-m", "so101_bringup.cli", "teleop", "--cameras", "none"]
        command += ["--port", port, "--leader", leader, "--out", tmp_path / "set"]
        with subprocess.Popen(command, stdin=far, stdout=far, stderr=far) as process:
            try:
                answer("Turn the leader's wrist", b"\n")
                answer("It follows", b" ")
                for key, reply in ((b"\x1b[D", "Discarded"), (b"K", "Kept episode 1")):
                    answer("Recording from", key, 1.5)
                    answer(reply, b" ")
                answer("Recording from", b"q", 1.5)
                answer("Q again", b"\n")
                answer("Kept episode 2", b"q")
                answer("holds 2 episodes", b"")
                assert process.wait(30) == 0
            finally:
                process.kill()
                os.close(near)
                os.close(far)
        assert registers(port, sts.TORQUE_ENABLE) == registers(leader, sts.TORQUE_ENABLE) == [0] * 6
    assert len(Dataset(tmp_path / "set").episodes) == 2
