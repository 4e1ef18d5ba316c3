"""Wrong commands in every form, judged by the forces on the twin's arm."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from test_driver import Rig
from test_teleop import FAR, Pair

from so101_core import ik
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.collision import CollisionModel
from so101_core.errors import (
    BadInputError,
    BlockedError,
    CollisionError,
    GoalToleranceError,
    GuardError,
    PathToleranceError,
)
from so101_core.fitted_with import FittedWith
from so101_core.joints import LIFT
from so101_core.kinematics import load_model
from so101_core.limits import LimitLog
from so101_core.paths import PathPlanner
from so101_core.trajectory import Trajectory
from so101_data.reader import Dataset
from so101_data.units import to_ticks
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import JointMap, read_calibration
from so101_hardware.calibration_file import load_record
from so101_hardware.driver.following import Following
from so101_hardware.driver.tolerances import Tolerances
from so101_recorder.replay import ReplayEpisode, load_replay, play
from so101_sim.world import loads

CASES = Path(__file__).parent / "cases"
MODEL = load_model()
REST = np.radians([0, -100, 96, 72, 0, -8])  # LeRobot's, within the twin's stops
BOTH = pytest.mark.parametrize("aligned", [True, False], ids=["aligned", "unaligned"])


def zeros_of(rig):
    scenario = rig.twin.scenario
    return -np.radians(scenario.rig.zero_error_deg + scenario.conditions.zero_drift_deg)[:5]


@pytest.fixture
def make(config, tmp_path):
    """A `measured` twin with a bare table. Its alignment stands in for one that `align` fits."""

    def made(aligned, seed=3):
        rig = Rig(config, seed=seed)
        loads.fix_cube(rig.twin.plant, (3, 0, 1))
        if aligned:
            identity, tilt = read_calibration(rig.bus).identity, rig.twin.scenario.rig.base.rpy_deg
            alignment = Alignment(
                calibration=identity,
                fitted_with=FittedWith.of(config),
                zeros=tuple(zeros_of(rig)),
                play=tuple(np.radians(rig.twin.scenario.rig.backlash_deg[:5]) / 4),
                base_tilt=tuple(np.radians(tilt[:2])),
            )
            save_alignment(alignment, alignment_path(tmp_path, identity))
        rig.start(Expectation(fits=tmp_path)).go(config.arm.home)
        rig.offsets = np.zeros(5) if aligned else zeros_of(rig)
        return rig

    return made


def over_table(height, pan=0.0, reach=0.2):
    """True joints that have the fingertips so high."""
    spot = MODEL.pan_axis * (1, 1, 0) + (reach * np.cos(pan), reach * np.sin(pan), height - 0.0024)
    return ik.solve(
        MODEL, ik.ToolTarget(spot, 1.2, MODEL.level_roll, np.zeros(3)), ik.Limits.of(MODEL)
    )


def pressing(rig):
    return sum(loads.contact_force(rig.twin.plant, name) for name in ("table", "plate"))


def assert_gentle(rig, aligned):
    assert rig.twin.verdict().peak_force_n < (10 if aligned else 25)
    assert pressing(rig) < 5


@BOTH
@pytest.mark.parametrize("speed", [-20.0, 20.0])
def test_an_end_velocity_in_degrees_is_refused_with_its_joint_and_time(make, aligned, speed):
    rig = make(aligned)
    here = rig.driver.arm.reference
    swing = Trajectory(np.array([1.5]), here[None], speed * np.eye(5)[LIFT][None])
    with pytest.raises(
        GuardError, match=r"shoulder_lift cannot go .* at 1\.00 s.*rad/s"
    ) as refusal:
        rig.arm.follow(swing)
    assert (refusal.value.reason, refusal.value.joint) == ("range", LIFT)
    assert np.ptp(rig.watch(0.5), axis=0).max() < 0.02


def test_a_curve_that_dips_into_the_table_between_its_points_is_refused(make):
    rig = make(True).go(pose := over_table(0.08))
    dip = Trajectory(np.array([1.5]), pose[None], -3 * np.eye(5)[LIFT][None])
    with pytest.raises(
        GuardError, match=r"At 0\.\d\d s, shoulder_lift would take \w+ into the table"
    ):
        rig.arm.follow(dip)


def test_a_way_through_the_arms_own_body_is_refused(make):
    rig, into_base = make(True), np.array([0, -0.6, 1.4, 1.5, 0])
    assert CollisionModel(MODEL).touching(into_base, -0.01)
    with pytest.raises(GuardError, match=r"would take \w+ into (?!the table)") as refusal:
        rig.arm.follow(Trajectory(np.array([2.0]), into_base[None]))
    assert refusal.value.reason == "body"


@BOTH
def test_a_trajectory_that_ends_under_the_table_is_refused_or_ends_gently(make, aligned):
    rig = make(aligned)
    rig.go(over_table(0.12) - rig.offsets)
    with pytest.raises(GuardError if aligned else CollisionError):
        rig.arm.follow(Trajectory(np.array([0.8]), (over_table(-0.03) - rig.offsets)[None]))
    assert_gentle(rig, aligned)


@BOTH
def test_a_stream_into_the_table_is_held_there_and_slides_along_it(make, aligned):
    rig = make(aligned)
    poses = [over_table(0.12, -0.3), over_table(-0.03, -0.3), over_table(-0.03, 0.3)]
    rig.go(poses[0] - rig.offsets)
    for pose in (*np.linspace(*poses[:2], 20), *[poses[1]] * 100, *np.linspace(*poses[1:], 90)):
        rig.arm.stream(Trajectory(np.array([0.05]), (pose - rig.offsets)[None]))
        rig.clock.sleep(0.033)
    assert rig.driver.limit.holds
    assert rig.twin.plant.true_joints()[0] == pytest.approx(poses[2][0], abs=0.1)
    assert rig.twin.judge.tool_point()[2] < 0.02
    assert_gentle(rig, aligned)


def test_a_policys_poses_are_reached_without_sag_and_kept_above_the_table(make):
    rig = make(True).go(over_table(0.1, reach=0.3))

    def steer(start, end):
        for pose in (*np.linspace(start, end, 30), *[end] * 60):
            angles = np.append(pose, 0.3) - rig.driver.aligned(ticks := rig.driver.monitor.ticks())
            ticks = rig.driver.map.ticks(rig.driver.map.angles(ticks) + angles)
            rig.driver.steer_by_policy(ticks, 0.066, poses=True)
            rig.clock.sleep(0.033)

    poses = [over_table(height, reach=0.3) for height in (0.1, 0.04, -0.03)]
    steer(*poses[:2])
    assert rig.driver.joints()[:5] == pytest.approx(poses[1], abs=0.012)
    steer(*poses[1:])
    assert rig.driver.limit.holds
    assert_gentle(rig, True)


def test_beneath_ros2_control_a_motion_that_is_held_off_is_ended(make):
    rig = make(True).go(over_table(0.05))
    following = Following(rig.driver)

    def descend():
        way = np.linspace(rig.driver.arm.reference, over_table(-0.04), 200)
        for pose in (*way, *[way[-1]] * 100):
            following.offer(pose)
            rig.clock.sleep(0.01)

    with pytest.raises(BlockedError, match="held at the table"):
        descend()
    assert_gentle(rig, True)


def teleoperated(config, rig, pose):
    pair = Pair(config, pose, rig)
    pair.link.engage()
    return pair


@BOTH
def test_a_leader_30_mm_too_low_reaches_the_table_gently_and_goes_on(config, make, aligned):
    rig, collisions = make(aligned), CollisionModel(MODEL)
    high, low = (np.append(over_table(h) - zeros_of(rig), 0.3) for h in (0.1, -0.03))
    pair = teleoperated(config, rig, high)
    pair.follow(5.0, lambda time: high + min(time / 0.6, 1) * (low - high))
    assert min(collisions.lowest(q)[0] for q in pair.path[-300:]) < config.table.height + 0.003
    assert_gentle(rig, aligned)
    assert any("table" in text or "touch" in text for text in pair.said)
    pair.follow(1.5, lambda _time: high)
    assert rig.twin.judge.tool_point()[2] > 0.05


def test_a_hard_hit_ends_a_teleoperation(config, make):
    rig, left = make(False), FAR
    middle = left + 0.6 * np.eye(6)[0]
    pair = teleoperated(config, rig, middle)
    pair.follow(2.0)
    spot = loads.fingertips(rig.twin.plant)
    pair.follow(1.5, lambda _time: left)
    loads.fix_cube(rig.twin.plant, spot)
    with pytest.raises(CollisionError):
        pair.follow(2.0, lambda time: left + min(1.2, 1.5 * time) * np.eye(6)[0])
    rig.clock.sleep(0.3)
    assert loads.contact_force(rig.twin.plant, "cube") == 0


@BOTH
def test_teleoperation_starts_from_the_rest_pose_and_returns_to_it(config, make, aligned):
    rig = make(aligned)
    pair = teleoperated(config, rig, REST)
    pair.follow(3.0)
    assert pair.truth()[:5] == pytest.approx(REST[:5], abs=0.3)
    pair.follow(
        12.0, lambda time: REST + np.interp(time, (0, 2, 6, 8), (0, 1, 1, 0)) * (FAR - REST)
    )
    assert np.abs(np.array(pair.path) - FAR)[:, :5].max(axis=1).min() < 0.3
    assert pair.truth()[:5] == pytest.approx(REST[:5], abs=0.3)
    assert rig.twin.verdict().peak_force_n < (10 if aligned else 25)
    rig.arm.park()
    assert rig.torques() == [0] * 6
    assert rig.twin.verdict().peak_force_n < (15 if aligned else 25)  # The elbow crosses its play.


def test_there_is_a_way_to_and_from_each_pose_in_which_real_arms_rested(config, shared_data):
    folder, paths = shared_data / "real-arms/two-arm", PathPlanner(MODEL, config)
    dataset, guard = Dataset(folder / "dataset"), Rig(config).start().driver.guard
    firsts = np.array([dataset.table(each)["observation.state"][0] for each in dataset.episodes])
    for side, values in (("left", firsts[:, :6]), ("right", firsts[:, 6:])):
        calibration = load_record(folder / f"{side}.json").calibration
        for rest in JointMap(calibration, MODEL).angles(to_ticks(values, calibration)):
            near = paths.nearest_clear(rest)
            assert np.abs(near - rest[:5]).max() < 0.6
            paths.free_move(np.append(paths.park, 0), near)
            for goal in (near, paths.home, paths.park):
                guard.check(paths.free_move(rest, goal), rest[:5], 0.0, whole=True)


def replayed(rig, script):
    return play(script, rig.driver, rig.clock, LimitLog())


def script_of(rig, poses):
    ticks = np.array([rig.driver.map.ticks(np.append(pose[:5], 0.3)) for pose in poses])
    return ReplayEpisode(ticks, ticks, 30)


@BOTH
def test_a_replay_into_the_table_is_refused_or_stopped_gently(make, aligned):
    rig = make(aligned)
    script = load_replay(
        Dataset(CASES / "replay-into-table"), 0, rig.driver.calibration, 3.5, other_arm=True
    )
    with pytest.raises(GuardError if aligned else BlockedError, match="table"):
        replayed(rig, script)
    assert_gentle(rig, aligned)


def test_the_command_that_replays_into_the_table_fails(cli):
    run = cli("replay", CASES / "replay-into-table", "--sim", "--other-arm")
    assert (run.status, "from the recording at frame" in run.err) == (1, True)


@pytest.mark.parametrize("frames", [30, 400], ids=["fast", "slow"])
def test_a_replay_into_a_fixed_block_ends_and_lets_go(make, frames):
    rig, left, right = make(False), over_table(0.15, -0.4), over_table(0.15, 0.4)
    rig.go((left + right) / 2).clock.sleep(0.3)
    spot = loads.fingertips(rig.twin.plant) + np.array([0, 0, 0.01])
    rig.go(left)
    loads.fix_cube(rig.twin.plant, spot)
    with pytest.raises(BlockedError):
        replayed(rig, script_of(rig, [*np.linspace(left, right, frames), *[right] * 30]))
    assert loads.contact_force(rig.twin.plant, "cube") < 2


@BOTH
def test_a_replay_starts_from_the_rest_pose_and_returns_to_it(make, aligned):
    rig = make(aligned)
    way = np.linspace(REST, FAR, 60)
    replayed(rig, script_of(rig, [*way, *way[::-1], *[REST] * 30]))
    assert rig.twin.plant.true_joints()[:5] == pytest.approx(REST[:5], abs=0.3)
    assert rig.twin.verdict().peak_force_n < (10 if aligned else 25)


def test_a_dataset_with_the_old_zeros_is_named_and_never_played(cli):
    old = CASES / "old-so100-dataset"
    run = cli("replay", old, "--sim", "--units", "degrees")
    assert (run.status, "before June 2025" in run.err) == (2, True)
    found = cli("dataset", "check", old, "--json").json["findings"]
    assert "old_convention" in [finding["code"] for finding in found]


def tolerance(row, value):
    return np.array([[value if index == row else np.nan] * 5 for index in range(2)])


def turned(rig, joint, angle, seconds, **tolerances):
    goal = rig.driver.arm.reference + angle * np.eye(5)[joint]
    way = Trajectory(np.array([seconds]), goal[None])
    motion = rig.driver.follow(way, awaited=True, tolerances=Tolerances(**tolerances))
    while not motion.done:
        rig.clock.sleep(0.01)
    return motion.error


def test_a_goals_own_tolerances_are_honoured(config):
    rig = Rig(config.changed("arm", collision_force=0)).start().go(config.arm.home)
    tight = tolerance(0, 0.01)
    assert turned(rig, 0, 0.07, 0.5, goal=tight, path=tolerance(0, 0.1), goal_time=1.0) is None
    assert isinstance(turned(rig, 0, 1.0, 0.3, path=tolerance(1, 0.5)), PathToleranceError)
    assert isinstance(turned(rig, 0, -0.5, 0.3, goal=tight, goal_time=0.01), GoalToleranceError)
    rig.clock.sleep(0.5)
    rig.faults.set(["jam:shoulder_pan"])
    assert isinstance(turned(rig, 0, 0.07, 0.5, path=tight), PathToleranceError)
    error = turned(rig, 0, 0.07, 0.5, goal=tight)
    assert isinstance(error, GoalToleranceError)
    assert "shoulder_pan is 4." in str(error)
    assert "0.57 are allowed" in str(error)


def test_the_jaw_opens_gently_into_the_table(make):
    rig = make(True)
    rig.arm.grip(0.0)
    flat = ik.ToolTarget(
        np.array([0.33, 0, 0.025]), 0.35, MODEL.level_roll + np.pi / 2, np.zeros(3)
    )
    poses = [
        ik.nearest(MODEL, replace(flat, roll=MODEL.level_roll + turn), ik.Limits.of(MODEL))
        for turn in (np.pi / 2, -np.pi / 2)
    ]
    lowest = CollisionModel(MODEL).lowest
    rig.go(pose := min(poses, key=lambda q: lowest(np.append(q, 1.0))[0]))
    assert lowest(np.append(pose, 1.0))[0] < -0.02
    rig.arm.grip(1.0)
    rig.clock.sleep(0.5)
    assert_gentle(rig, True)


def test_a_trajectory_too_long_to_check_is_refused_at_once(make):
    rig, times = make(True), np.arange(1.0, 401)
    way = rig.driver.arm.reference + np.outer(times % 2, np.eye(5)[0])
    with pytest.raises(BadInputError, match="Send it in parts"):
        rig.arm.follow(Trajectory(times, way))
