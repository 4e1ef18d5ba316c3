"""One ROS graph on the twin, asked for everything that can go wrong, and at last for a pick."""

import math
import time

import numpy as np
import pytest
from control_msgs.msg import JointTolerance

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

import graph_scenarios as scenarios
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from so101.ros.session import GraphSession
from so101_bringup.graph.installed import prefix_of
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import CancelledError, Code, CollisionError
from so101_core.job import JobClock
from so101_core.joints import ARM_JOINTS, JOINTS
from so101_core.trajectory import Trajectory
from so101_interfaces.action import PickPlace
from so101_interfaces.msg import Outcome, Setback
from so101_pick_place.recovery.setbacks import RECOVERIES
from so101_ros.arm import ArmClient
from so101_ros.convert import seconds
from so101_ros.parts import Parts

pytestmark = pytest.mark.ros


@pytest.fixture(scope="module", params=["so101", "ros2_control"])
def graph(request):
    if request.param != "so101" and not prefix_of("joint_state_topic_hardware_interface"):
        pytest.skip("needs ros2_control and joint_state_topic_hardware_interface")
    with private_graph(TwinOptions(), None, print, "left", Parts(request.param)) as (_, client):
        probe = scenarios.GraphProbe(client)
        probe.upstream = request.param != "so101"
        yield probe


@pytest.fixture
def probe(graph):
    graph.reset()
    return graph


def trajectory(positions, names=ARM_JOINTS, nanoseconds=800_000_000):
    point = JointTrajectoryPoint(
        positions=list(map(float, positions)), time_from_start=Duration(nanosec=nanoseconds)
    )
    return JointTrajectory(joint_names=names, points=[point])


def test_outcome_constants_are_the_error_codes():
    constants = {name: getattr(Outcome, name) for name in dir(Outcome) if name in Code.__members__}
    assert constants == {code.name: code.value for code in Code}
    assert [getattr(Setback, name.upper()) for name in RECOVERIES] == list(RECOVERIES)


def test_every_name_follows_the_namespace(probe):
    designed = {"/left/joint_states", "/left/servo_states", "/left/cube_pose", "/left/target_pose"}
    for camera in ("/left/wrist_camera", "/left/overhead_camera"):
        designed |= {f"{camera}/{topic}" for topic in ("image_raw", "camera_info", "detections")}
    for _ in range(200):  # Discovery takes a while on a busy computer.
        if designed <= (topics := dict(probe.client.get_topic_names_and_types()).keys()):
            break
        time.sleep(0.1)
    assert designed <= topics
    shared = {"/rosout", "/parameter_events", "/diagnostics"}
    assert {name for name in topics if not name.startswith("/left/")} <= shared


def test_the_driver_reports_at_100_hz_of_simulated_time(probe, config):
    probe.states.clear()
    probe.client.time.sleep(1.0)
    stamps = [seconds(state.header.stamp) for state in probe.states]
    assert np.median(np.diff(stamps)) == pytest.approx(0.01, abs=1e-4)
    assert probe.states[-1].name == list(JOINTS)
    assert probe.joints()[:5] == pytest.approx(config.arm.home, abs=0.03)
    assert all(s.responding and 5 <= s.voltage <= 7.5 for s in probe.servos.servos)


def test_a_trajectory_is_matched_by_joint_name(probe, config):
    wanted = np.array(config.arm.home) + np.array([0.3, 0.2, -0.1, 0.15, 0.4])
    goal = FollowJointTrajectory.Goal(trajectory=trajectory(wanted[::-1], ARM_JOINTS[::-1]))
    assert probe.call(probe.follow, goal).error_code == 0
    assert probe.joints()[:5] == pytest.approx(wanted, abs=0.04)


@pytest.mark.parametrize(
    ("message", "code", "words"),
    [
        (trajectory([0] * 5, [*ARM_JOINTS[:4], "wrist"]), -2, "Name each of these once"),
        (trajectory([0, math.nan, 0, 0, 0]), -1, "finite numbers only"),
        (trajectory([0, 0, 2.5, 0, 0]), -1, "elbow_flex cannot go to 2.500 rad"),
    ],
)
def test_a_bad_trajectory_moves_nothing(probe, message, code, words):
    if probe.upstream:
        pytest.skip("ros2_control judges its own goals; see the test below")
    before = probe.joints()
    result = probe.call(probe.follow, FollowJointTrajectory.Goal(trajectory=message))
    probe.stream.publish(message)
    probe.client.time.sleep(0.3)
    assert result.error_code == code
    assert words in result.error_string
    assert probe.joints() == pytest.approx(before, abs=0.02)


@pytest.mark.parametrize(
    ("pan", "nanoseconds"), [(math.nan, 10**8), (1.5, 10**7), (3.0, 10**9 - 1)]
)
def test_the_limits_hold_for_whatever_is_streamed(probe, config, pan, nanoseconds):
    probe.states.clear()
    probe.stream.publish(trajectory([pan, *config.arm.home[1:]], nanoseconds=nanoseconds))
    probe.client.time.sleep(1.5)
    probe.assert_holds()
    assert max(state.position[0] for state in probe.states) < (2.1 if pan == 3 else 0.1)


def test_the_gripper_action_reaches_its_goal(probe):
    result = probe.call(
        probe.gripper, ParallelGripperCommand.Goal(command=JointState(position=[0.8]))
    )
    assert result.reached_goal
    assert not result.stalled
    assert result.state.position[0] == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("cube_removed", Code.NO_CUBE, "sees no cube"),
        ("plate_removed", Code.NO_PLATE, "sees no black plate"),
        ("overhead_camera_unplugged", Code.STALE_CAMERA, "the overhead camera"),
        ("wrist_camera_unplugged", Code.STALE_CAMERA, "the wrist camera"),
        ("wrist_camera_covered", Code.TAGS_LOST, "cannot find the cube's tags"),
    ],
)
@pytest.mark.slow
def test_what_the_cameras_miss_has_a_named_result(probe, fault, code, words):
    probe.inject(fault)
    probe.client.time.sleep(0.3)
    report = probe.pick()
    assert (report.code, words in report.message) == (code, True), report
    probe.assert_holds()


def test_a_far_target_is_refused_before_any_motion(probe):
    report = probe.pick(destination=(0.7, 0.0, 0.0))
    assert (report.code, report.phases) == (Code.OUT_OF_REACH, ())
    assert "0.66 m from the pan axis" in report.message


@pytest.mark.parametrize(
    ("frame", "x", "z", "name", "words"),
    [
        ("base_link", 0.25, -0.045, "bad_input", "z is -0.045 m"),
        ("base_link", 0.25, math.nan, "bad_input", "z is nan"),
        ("", 0.0, 0.045, "bad_input", "Give the target in base_link"),
        ("base_link", 0.7, -0.0024, "out_of_reach", "from the pan axis"),
    ],
)
def test_a_target_under_the_table_or_malformed_is_refused(probe, frame, x, z, name, words):
    goal, before = PickPlace.Goal(), probe.joints()
    goal.target.header.frame_id, goal.target.point.x, goal.target.point.z = frame, x, z
    outcome = probe.call(probe.picker, goal).outcome
    assert (outcome.name, words in outcome.message) == (name, True), outcome
    assert probe.joints()[:5] == pytest.approx(before[:5], abs=0.02)


@pytest.mark.slow
def test_a_cube_taken_away_gives_an_empty_grasp_and_a_class_in_the_diagnostics(probe, config):
    report = probe.pick("close", lambda: probe.inject("cube_removed"))
    assert report.code == Code.EMPTY_GRASP, report
    assert (report.attempts, report.failure_class) == (2, "perception_offset")
    assert report.setbacks[0].phase == "close"
    probe.client.time.sleep(1.2)
    status = probe.health["left/pick_place: last pick"]
    assert (status.level, status.values[0].value) == (status.ERROR, "perception_offset")
    assert "Run 'so101 align'" in probe.health["left/pick_place: alignment"].message
    assert probe.joints()[:5] == pytest.approx(config.arm.home, abs=0.05)


def test_a_broken_cable_gives_bus_lost_and_the_doctor_names_it(probe):
    scenarios.a_gripper_fault(probe)


def test_a_second_mover_is_refused_by_name_and_cancel_holds(probe):
    scenarios.a_cancel(probe)


@pytest.mark.parametrize("way", ["goal", "stream"])
@pytest.mark.slow
def test_a_client_of_arm_controller_cannot_take_the_arm_from_a_mover(probe, config, way):
    elsewhere = trajectory([1.3, *config.arm.home[1:]])

    def intrude():
        if way == "goal":
            probe.call(probe.follow, FollowJointTrajectory.Goal(trajectory=elsewhere))
        else:
            probe.stream.publish(elsewhere)
        probe.client.time.sleep(1.0)
        raise CancelledError("enough")

    probe.states.clear()
    with pytest.raises(CancelledError):
        probe.pick("hover", intrude)
    probe.assert_holds()
    assert max(state.position[0] for state in probe.states) < 0.2


def test_stop_ends_a_plain_trajectory_and_a_stream_that_goes_on(probe, config):
    def towards(pan):
        return trajectory([pan, *config.arm.home[1:]], nanoseconds=100_000_000)

    for step in range(30):
        probe.stream.publish(towards(0.03 * step))
        probe.client.time.sleep(0.05)
        if step == 10:
            probe.client.stop()
    probe.assert_holds()
    assert 0.1 < probe.joints()[0] < 0.45
    assert (
        probe.call(probe.follow, FollowJointTrajectory.Goal(trajectory=towards(0.2))).error_code
        == 0
    )


@pytest.mark.slow
def test_a_blocked_joint_has_a_named_result(probe):
    probe.inject("jam:shoulder_lift")
    report = probe.pick()
    assert (report.code, "shoulder_lift met" in report.message) == (Code.COLLISION, True), report


def test_a_stream_that_collides_tells_its_claim_once(probe):
    job, home = JobClock(probe.client.time), probe.joints()[:5]
    probe.inject("jam:shoulder_pan")

    def stream(arm):
        for step in range(60):
            arm.stream(Trajectory(np.array([0.08]), (home + np.eye(5)[0] * 0.02 * step)[None]))
            job.sleep(0.04)

    with ArmClient(probe.client).claimed(job) as arm:
        job.sleep(0.5)
        with pytest.raises(CollisionError, match="shoulder_pan met"):
            stream(arm)
        probe.inject("")
        arm.follow(Trajectory(np.array([0.6]), (home - np.eye(5)[0] * 0.3)[None]))
    assert probe.joints()[0] == pytest.approx(home[0] - 0.3, abs=0.05)


def test_a_guided_arm_refuses_movers_until_a_stop(probe):
    assert probe.client.trigger("servo_driver", "guide", on=True) == "The arm is soft."
    assert probe.pick().code == Code.BUSY
    probe.client.stop()
    probe.client.trigger("servo_driver", "soft", on=True)
    probe.client.trigger("servo_driver", "home", 60)
    assert probe.client.trigger("servo_driver", "soft", on=False) == "The arm holds its pose."
    probe.assert_holds()


def test_stop_overrides_a_goal_and_holds(probe):
    report = probe.pick("hover", probe.client.stop)
    assert report.code == Code.STOPPED, report
    probe.assert_holds()


def test_diagnostics_cover_every_servo_and_camera_and_say_what_to_do(probe):
    def statuses():
        probe.client.time.sleep(2.5)
        named = ((name.partition("left/diagnostics: ")[2], s) for name, s in probe.health.items())
        return {name: status for name, status in named if name}

    healthy = statuses()
    assert set(healthy) == {*JOINTS, "arm", "wrist_camera", "overhead_camera"}
    assert [healthy[name].message for name in JOINTS] == ["Healthy."] * 6
    probe.inject("chain_break,overhead_camera_unplugged")
    probe.states.clear()
    broken = statuses()
    assert (broken["gripper"].level, broken["wrist_roll"].level) == (b"\x02", b"\x00")
    assert "the cable from the wrist_roll servo" in broken["gripper"].message
    assert "Check the camera's cable" in broken["overhead_camera"].message
    assert {v.key: v.value for v in broken["wrist_camera"].values}["rate_hz"] == "30.0"
    stamps = [seconds(state.header.stamp) for state in probe.states[-100:]]
    assert np.median(np.diff(stamps)) == pytest.approx(0.01, abs=1e-4)
    assert probe.states[-1].name == list(JOINTS if probe.upstream else ARM_JOINTS)


@pytest.mark.parametrize(
    ("fault", "code"), [("jam", "jam"), pytest.param("", None, marks=pytest.mark.slow)]
)
def test_the_diagnose_action_borrows_the_port_and_gives_it_back(probe, fault, code):
    probe.inject(fault)
    result = GraphSession(probe.client).diagnose(print, ask=False)
    assert [(f.code, f.joint) for f in result.findings] == ([(code, "gripper")] if code else [])
    assert [text for text in result.unchecked if "wrist_roll's zero" not in text] == []
    probe.assert_holds()


def test_after_all_that_the_cube_goes_to_the_plate(probe):
    scenarios.a_pick(probe)


@pytest.mark.slow
def test_after_a_stop_in_the_carry_and_home_a_pick_still_ends_on_the_plate(probe):
    report = probe.pick("carry", probe.client.stop)
    assert report.code == Code.STOPPED, report
    probe.reset()
    probe.client.trigger("twin", "twin/begin")
    report = probe.pick()
    assert (report.code, "unload" in report.phases) == (Code.SUCCESS, True), report
    truth = scenarios.verdict(probe.client)
    assert (truth.placed, truth.error_mm < 40) == (True, True)


def test_a_goal_on_a_jammed_joint_violates_its_tolerance(probe):
    goal = FollowJointTrajectory.Goal(
        trajectory=trajectory(probe.joints()[:5] + 0.07 * np.eye(5)[0]),
        goal_tolerance=[JointTolerance(name=name, position=0.01) for name in ARM_JOINTS],
    )
    probe.inject("jam:shoulder_pan")
    result = probe.call(probe.follow, goal)
    assert result.error_code == result.GOAL_TOLERANCE_VIOLATED, result
    probe.inject("")
    assert probe.call(probe.follow, goal).error_code == result.SUCCESSFUL


@pytest.mark.parametrize(
    ("flaw", "code", "words"),
    [
        (
            lambda goal: setattr(goal.trajectory.header.stamp, "sec", 1_800_000_000),
            -1,
            "use_sim_time",
        ),
        (lambda goal: setattr(goal.trajectory.header.stamp, "nanosec", 1), -3, "in the past"),
        (
            lambda goal: setattr(goal.trajectory.points[0], "velocities", [0, -20.0, 0, 0, 0]),
            -1,
            "shoulder_lift would jump",
        ),
        (lambda goal: setattr(goal.trajectory.points[0], "effort", [1.0] * 5), -1, "no efforts"),
        (lambda goal: goal.path_tolerance.append(JointTolerance(name="knee")), -1, "'knee'"),
        (
            lambda goal: goal.goal_tolerance.append(
                JointTolerance(name="wrist_roll", acceleration=1.0)
            ),
            -1,
            "no acceleration",
        ),
        (
            lambda goal: goal.goal_tolerance.append(
                JointTolerance(name="wrist_roll", position=-2.0)
            ),
            -1,
            "positive limit",
        ),
        (lambda goal: goal.multi_dof_trajectory.joint_names.append("base"), -1, "multi-DOF"),
    ],
)
def test_what_cannot_be_honoured_in_a_goal_is_refused(graph, config, flaw, code, words):
    if graph.upstream:
        pytest.skip("ros2_control's controller answers these itself")
    goal = FollowJointTrajectory.Goal(trajectory=trajectory(config.arm.home))
    flaw(goal)
    result = graph.call(graph.follow, goal)
    assert (result.error_code, words in result.error_string) == (code, True), result
