"""Running a policy on the twin. Most policies here are formulas, so that what is right is known."""

import json
import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from harness import synthetic
from so101.session.twin import twin_session
from so101.target import Target
from so101_act import shipped
from so101_act.backends.registry import load_policy
from so101_act.checkpoint import load_checkpoint, save_checkpoint
from so101_act.loaded_policy import ChunkSchedule, InferenceCost
from so101_act.metadata import PolicyMetadata
from so101_act.policy import Observation
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.gentle import GentleLimiter
from so101_act.rollout.inference import ThreadedInference
from so101_act.rollout.observations import ObservationDecoder, RawObservation
from so101_act.rollout.preflight import Agreement, agree, state_of
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import RolloutPorts, Runner
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import BadInputError, BlockedError, IdlePolicyError, StaleCameraError
from so101_core.ports import LazyFrame
from so101_data.units import to_ticks
from so101_hardware.calibration.joint_map import read_calibration
from so101_hardware.driver.direct_arm import DirectArm
from so101_sim.faults.injection import Faults

METADATA = PolicyMetadata(
    units="degrees", fps=30, low=[-60, -95, -60, 0, -130, 15], high=[60, 60, 90, 90, 0, 45]
)
PAN, JAW = np.eye(6)[[0, 5]]


@pytest.fixture(scope="module")
def checkpoint():
    return replace(load_checkpoint(), card=METADATA)


@pytest.fixture(scope="module")
def loaded():
    """As of an ACT with one small camera and chunks of 100 frames."""
    return replace(
        load_policy(RolloutRequest(shipped.FOLDER)),
        cameras={"observation.images.wrist": (32, 24)},
        metadata=METADATA,
        schedule=ChunkSchedule(action_steps=99),
        skips_pictures=False,
        poses=False,
    )


class Stage:
    def __init__(self, session, driver, job, loaded):
        self.session, self.driver, self.job, self.loaded = session, driver, job, loaded
        self.twin, self.rest = session.twin, state_of(driver.cycle(), "degrees")
        self.goals = []
        driver.on_cycle = lambda: self.goals.append(driver.cycle().goals)

    def run(self, motion, cost=0.015, delay=0.0, **settings):
        """The policy wants the arm at `motion(seconds)` from where it rests."""
        self._motion, self._began = motion, None
        arm, workcell = DirectArm(self.driver, self.job), self.driver.workcell
        watching = self.session.frame_buffers
        ports = RolloutPorts(self.job, arm, self.driver, workcell, watching, True, delay)
        loaded = replace(self.loaded, make=lambda *_: self, cost=InferenceCost(cost, timed=False))
        runner = Runner(loaded, RolloutRequest(**settings), ports, print)
        self.trace = runner.trace
        return runner.run()

    def reset(self):
        self._began = None

    def predict(self, _observation):
        now = self.driver.cycle().time
        self._began = self._began or now
        return np.array([self.rest + self._motion(now - self._began + k / 30) for k in range(100)])


@pytest.fixture
def stage(config, loaded):
    with (
        twin_session(Target(sim=True, profile="ideal", seed=3), config) as session,
        session.driving() as (driver, job),
    ):
        DirectArm(driver, job).follow(driver.paths.free_move(driver.joints(), driver.paths.home))
        job.sleep(0.3)
        yield Stage(session, driver, job, loaded)


def there_and_back(seconds):
    wave = np.sin(np.pi * np.clip((seconds - 1.3) / 2, 0, 1)) ** 2
    return 30 * wave * PAN + 25 * wave * JAW


@pytest.mark.parametrize(
    ("cost", "delay", "ensemble"), [(0.015, 0.15, True), (1, 0, True), (1, 0, False)]
)
def test_late_chunks_are_played_on_time_and_no_tick_is_missed(stage, cost, delay, ensemble):
    assert "back where it began" in stage.run(there_and_back, cost, delay, ensemble=ensemble)
    times = np.array([tick.time for tick in stage.trace.ticks])
    wanted = [stage.rest + there_and_back(time + 1 / 30) for time in times]
    assert np.array([tick.action for tick in stage.trace.ticks]) == pytest.approx(
        np.array(wanted), abs=0.6
    )
    assert np.diff(times) == pytest.approx(1 / 30, abs=1e-3)
    assert times[0] == pytest.approx(cost + delay, abs=0.07)
    assert stage.trace.missed_ticks == 0


def test_a_policy_that_leaps_is_held_to_the_drivers_speed(stage, config):
    with pytest.raises(IdlePolicyError, match="never closed the gripper"):
        stage.run(lambda seconds: 50 * PAN * np.sign(np.sin(4 * seconds)), seconds=2)
    steps = np.abs(np.diff(stage.goals, axis=0))[:, 0] * 2 * np.pi / 4096
    assert 0.8 < steps.max() / (config.arm.max_speed / 100) < 1.1


def test_poses_that_leap_are_followed_no_faster(stage, config):
    stage.loaded, poses = replace(stage.loaded, poses=True), []
    stage.driver.on_cycle = lambda: poses.append(stage.driver.arm.reference[0])
    with pytest.raises(IdlePolicyError, match="never closed the gripper"):
        stage.run(lambda seconds: 50 * PAN * np.sign(np.sin(4 * seconds)), seconds=2)
    assert 0.8 < np.abs(np.diff(poses)).max() / (config.arm.max_speed / 100) < 1.1


@pytest.mark.parametrize("aligned", [True, False])
def test_a_dive_into_the_table_is_held_above_it_or_touches_it_lightly(config, loaded, aligned):
    """Unaligned, that is what a policy does whose arm's zeros are some degrees off."""
    with twin_session(Target(sim=True, profile="ideal", seed=3), config) as session:
        if aligned:  # The ideal twin is the nominal arm.
            with session.bus() as bus:
                identity = read_calibration(bus).identity
            path = alignment_path(session.expectation.fits, identity)
            save_alignment(Alignment(calibration=identity), path)
        with session.driving() as (driver, job):
            DirectArm(driver, job).follow(
                driver.paths.free_move(driver.joints(), driver.paths.home)
            )
            stage = Stage(session, driver, job, loaded)
            dive = np.array([-30, 40, 0, 50, -87, 2]) - stage.rest
            said = stage.run(lambda seconds: min(seconds, 1) * dive, cost=0.1, seconds=5.5)
        assert ("held at the table" if aligned else "a light touch") in said
        assert stage.twin.verdict().peak_force_n <= (0 if aligned else 10)
        assert stage.twin.judge.tool_point()[2] < 0.015


def test_a_policy_starts_from_the_rest_pose_and_returns_to_it(stage):
    stage.rest = np.array([0, -100, 96, 72, 0, 2.0])
    stage.loaded = replace(
        stage.loaded, metadata=METADATA.model_copy(update={"start": stage.rest.tolist()})
    )
    lifted = np.array([0, 60, -70, -30, 0, 30])
    said = stage.run(lambda seconds: lifted * np.sin(np.pi * min(seconds / 4, 1)))
    assert "back where it began" in said
    assert stage.trace.ticks[0].state[:5] == pytest.approx(stage.rest[:5], abs=12)
    assert stage.twin.verdict().peak_force_n < 25


@pytest.mark.slow
def test_a_policy_that_stands_still_is_reported(stage):
    with pytest.raises(IdlePolicyError, match="stood still"):
        stage.run(lambda _: 0, cost=0.5)


@pytest.mark.slow
def test_chunks_that_end_before_they_arrive_are_reported(stage):
    with pytest.raises(IdlePolicyError, match="over when it arrives"):
        stage.run(there_and_back, cost=0.5, delay=3.0)


def test_the_arm_holds_when_the_pictures_stop(stage):
    stage.twin.later(1.0, lambda: Faults(stage.twin).set(["wrist_camera_unplugged"]))
    with pytest.raises(StaleCameraError, match="wrist camera"):
        stage.run(lambda seconds: 10 * seconds * PAN, cost=0.1)
    assert 0.8 < stage.trace.ticks[-1].time < 1.6
    assert np.ptp(stage.goals[-150:], axis=0)[0] <= 1


def test_frames_that_stay_damaged_end_the_run(stage, monkeypatch):
    stage.twin.later(
        0.5, lambda: monkeypatch.setattr(ObservationDecoder, "decode", lambda *_: None)
    )
    with pytest.raises(StaleCameraError, match="damaged"):
        stage.run(lambda seconds: 10 * seconds * PAN, cost=0.1)
    assert stage.trace.ticks[-1].time < 1.3


def test_gentle_limits_are_degrees_whatever_the_units(stage):
    cycle = stage.driver.cycle()
    limiter = GentleLimiter(cycle, Agreement("percent", 30, {}, []), np.zeros(6))
    farthest = [limiter.limit(np.full(6, 100.0)) for _ in range(30)][-1]
    turned = (to_ticks(farthest, cycle.calibration, "percent") - cycle.goals) * 360 / 4096
    assert turned[:5] == pytest.approx([5] * 5, abs=0.15)


def test_gently_it_moves_little_and_slowly_and_names_the_joints_that_follow(stage):
    sentence = stage.run(lambda _: 80 * PAN + 40 * JAW, cost=0.1, gentle=True, seconds=1.5)
    assert "shoulder_pan, gripper followed" in sentence
    degrees = np.array(stage.goals)[:, 0] * 360 / 4096
    assert 4 < np.ptp(degrees) < 5.3
    assert np.abs(degrees[20:] - degrees[:-20]).max() / 0.2 < 12


def test_gently_it_names_a_joint_that_does_not_follow(stage):
    Faults(stage.twin).set(["jam:shoulder_pan"])
    with pytest.raises(BlockedError, match="shoulder_pan did not follow"):
        stage.run(lambda _: 80 * PAN, cost=0.1, gentle=True, seconds=1.0)


def test_gently_a_policy_that_keeps_still_is_not_blamed_on_the_table(stage):
    with pytest.raises(IdlePolicyError, match="almost no motion"):
        stage.run(lambda _: 0 * PAN, cost=0.1, gentle=True, seconds=1.0)


def test_each_mismatch_is_explained(stage, loaded, config):
    def check(metadata, changes, request):
        policy = replace(loaded, metadata=METADATA.model_copy(update=metadata), **changes)
        return agree(policy, stage.driver.cycle(), request, match_cameras(policy, request, config))

    front = {"cameras": {"observation.images.front": (32, 24)}}
    for metadata, changes, settings, words in [
        ({"units": None}, {}, {}, "does not store its units"),
        ({}, {}, {"units": "percent"}, "works in degrees"),
        ({"calibration": "other"}, {}, {}, "--other-arm"),
        ({"fps": 30}, {}, {"fps": 100}, "Leave out --fps"),
        ({"joints": ["Gripper", "Elbow_flex"]}, {}, {}, "another order"),
        ({"low": [200.0] * 6, "high": [300.0] * 6}, {}, {}, "Check the units and"),
        ({"low": [30.0] * 6, "high": [60.0] * 6}, {}, {}, "and now it is at"),
        ({"low": None, "start": [2048.0] * 6}, {}, {}, "starts with shoulder_pan at 2048"),
        ({}, front, {}, "--camera-names front=overhead"),
        ({}, front, {"cameras": {"top": "wrist"}}, "no camera 'top'"),
        ({}, {"state_dim": 12}, {}, "reads 12 joints"),
    ]:
        with pytest.raises(BadInputError, match=words):
            check(metadata, changes, RolloutRequest(**settings))
    gains = synthetic.GAINS.model_copy(update={"p": (32,) * 6})
    request = RolloutRequest(cameras={"front": "overhead"}, other_arm=True)
    agreed = check({"calibration": "other", "gains": gains}, front, request)
    assert agreed.cameras == {"observation.images.front": ("overhead", (32, 24))}
    assert "another pose" in agreed.warnings[0]
    assert "arm.p_gain" in agreed.warnings[1]


def test_in_a_thread_no_call_waits_for_the_policy():
    class Slow:
        def predict(self, observation: Observation):
            assert allowed.wait(30)
            return observation.state[None]

    allowed, inference = (
        threading.Event(),
        ThreadedInference(Slow(), ObservationDecoder({"a": (16, 16)}, "")),
    )
    inference.start(
        RawObservation(7.0, PAN, {"a": LazyFrame(6.9, lambda: np.zeros((48, 64, 3), np.uint8))})
    )
    assert (inference.busy, inference.result()) == (True, None)
    allowed.set()
    while inference.busy:
        time.sleep(0.001)
    assert inference.result().time == 7.0
    inference.close()


def test_the_command_logs_and_plots(cli, checkpoint, tmp_path):
    save_checkpoint(checkpoint, tmp_path / "policy")
    policy = "--model", "act", "--checkpoint", tmp_path / "policy", "--task", "[b]Pick[/b]"
    run = cli("run", *policy, "--sim", "--gentle", "--seconds", 1, "--out", tmp_path, "--json")
    assert (run.status, run.json["missed_ticks"], "ACT does not read it" in run.err) == (0, 0, True)
    log = json.loads((tmp_path / "run.json").read_text())
    assert (log["task"], len(log["log"]["ticks"])) == ("[b]Pick[/b]", run.json["ticks"])
    assert (tmp_path / "run.png").stat().st_size > 5000


def test_eval_scores_a_policy(cli, checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr("so101_eval.play._POLICY_TIME", 0.5)
    card = METADATA.model_copy(update={"start": [0, -77, 54, 26, -87, 30]})
    save_checkpoint(replace(checkpoint, card=card), tmp_path)
    policy = "--controller", "act", "--checkpoint", tmp_path
    episode = cli("eval", *policy, "--episodes", 1, "--no-align", "--json").json["episodes"][0]
    assert (episode["phases"], episode["placed"], episode["reported_success"]) == (
        ["policy"],
        False,
        False,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("run", "--sim", "--model", "diffusion"), "Leave --model out"),
        (("run", "--sim", "--step", 3), "Add --checkpoint"),
        (("run", "--sim", "--checkpoint", "/nowhere/policy"), "holds no checkpoint"),
        (("run", "--sim", "--seconds", "nan"), "Give up to"),
        (("run", "--sim", "--camera-names", "front"), "NAME=wrist"),
        (("eval", "--controller", "act", "--rig-seed", 0, "--no-align"), "on a twin, its rig"),
    ],
)
def test_bad_input_is_refused(cli, options, words):
    run = cli(*options)
    assert (run.status, words in run.err) == (2, True)
