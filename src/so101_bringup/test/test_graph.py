"""One ROS graph on the twin, asked for everything that can go wrong, and at last for a pick."""

import math

import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from so101_bringup.evaluation.over_ros import verdict
from so101_bringup.graph_options import TwinOptions
from so101_bringup.private_graph import private_graph
from so101_core.errors import BusyError, CancelledError, Code
from so101_core.joints import ARM_JOINTS, JOINTS
from so101_interfaces.action import PickPlace
from so101_interfaces.msg import Outcome, ServoStates
from so101_ros.arm import ARM_STREAM, FOLLOW_ACTION, GRIPPER_ACTION
from so101_ros.calls import Action, call_service
from so101_ros.convert import seconds

pytestmark = pytest.mark.ros


class Bench:
    def __init__(self, client):
        self.client = client
        self.states, self.servos = [], None
        client.create_subscription(JointState, "joint_states", self.states.append, 100)
        client.create_subscription(ServoStates, "servo_states", self._on_servos, 1)
        client.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 1)
        self.parameters = client.create_client(SetParameters, "twin/set_parameters")
        self.follow = Action(client, FollowJointTrajectory, FOLLOW_ACTION, "server")
        self.gripper = Action(client, ParallelGripperCommand, GRIPPER_ACTION, "server")
        self.picker = Action(client, PickPlace, "pick_place", "server")
        self.stream = client.create_publisher(JointTrajectory, ARM_STREAM, 1)

    def _on_servos(self, message):
        self.servos = message

    def _on_health(self, message):
        self.health = message

    def inject(self, faults):
        parameter = Parameter("faults", value=faults).to_parameter_msg()
        request = SetParameters.Request(parameters=[parameter])
        assert (
            call_service(self.client.wall, "twin", self.parameters, request).results[0].successful
        )

    def call(self, action, goal):
        return action.call(self.client.wall, goal, 60)

    def joints(self):
        self.client.time.sleep(0.05)
        return np.array(self.states[-1].position)

    def pick(self, during=None, act=None, **options):
        """Calls `act` once, a moment after that phase has begun."""
        began = []

        def enter(phase):
            if phase == during:
                began.append(self.client.time.now())

        def watch():
            if began and self.client.time.now() > began[0] + 0.4:
                began.clear()
                act()

        return self.client.pick_place(on_phase=enter, watch=watch, **options)

    def assert_holds(self):
        self.client.time.sleep(0.6)
        before = self.joints()
        self.client.time.sleep(0.6)
        assert np.abs(self.joints() - before).max() < 0.02
        assert self.servos.owner == ""
        assert verdict(self.client).violation is None


@pytest.fixture(scope="module")
def graph():
    with private_graph(TwinOptions(seed=0), None, print, namespace="left") as (_, client):
        yield Bench(client)


@pytest.fixture
def bench(graph):
    graph.inject("")
    graph.client.time.sleep(0.7)
    graph.client.trigger("servo_driver", "home", 60)
    return graph


def trajectory(positions, names=ARM_JOINTS, nanoseconds=800_000_000):
    point = JointTrajectoryPoint(
        positions=list(map(float, positions)), time_from_start=Duration(nanosec=nanoseconds)
    )
    return JointTrajectory(joint_names=names, points=[point])


def test_outcome_constants_are_the_error_codes():
    constants = {name: getattr(Outcome, name) for name in dir(Outcome) if name in Code.__members__}
    assert constants == {code.name: code.value for code in Code}


def test_every_name_follows_the_namespace(bench):
    topics = {name for name, _ in bench.client.get_topic_names_and_types()}
    shared = {"/rosout", "/parameter_events", "/diagnostics"}
    assert {name for name in topics if not name.startswith("/left/")} <= shared
    designed = {"joint_states", "servo_states", "cube_pose", "target_pose"}
    for camera in ("wrist_camera", "overhead_camera"):
        designed |= {f"{camera}/{topic}" for topic in ("image_raw", "camera_info", "detections")}
    assert {f"/left/{name}" for name in designed} <= topics


def test_the_driver_reports_at_100_hz_of_simulated_time(bench, config):
    bench.states.clear()
    bench.client.time.sleep(1.0)
    stamps = [seconds(state.header.stamp) for state in bench.states]
    assert np.median(np.diff(stamps)) == pytest.approx(0.01, abs=1e-4)
    assert bench.states[-1].name == list(JOINTS)
    assert bench.joints()[:5] == pytest.approx(config.arm.home, abs=0.03)
    assert all(s.responding and 5 <= s.voltage <= 7.5 for s in bench.servos.servos)


def test_a_trajectory_is_matched_by_joint_name(bench, config):
    wanted = np.array(config.arm.home) + np.array([0.3, 0.2, -0.1, 0.15, 0.4])
    goal = FollowJointTrajectory.Goal(trajectory=trajectory(wanted[::-1], ARM_JOINTS[::-1]))
    assert bench.call(bench.follow, goal).error_code == 0
    assert bench.joints()[:5] == pytest.approx(wanted, abs=0.04)


@pytest.mark.parametrize(
    ("message", "code", "words"),
    [
        (trajectory([0] * 5, [*ARM_JOINTS[:4], "wrist"]), -2, "Name each of these once"),
        (trajectory([0, math.nan, 0, 0, 0]), -1, "finite numbers only"),
        (trajectory([0, 0, 2.5, 0, 0]), -1, "elbow_flex cannot go to 2.500 rad"),
    ],
)
def test_a_bad_trajectory_moves_nothing(bench, message, code, words):
    before = bench.joints()
    result = bench.call(bench.follow, FollowJointTrajectory.Goal(trajectory=message))
    bench.stream.publish(message)
    bench.client.time.sleep(0.3)
    assert result.error_code == code
    assert words in result.error_string
    assert bench.joints() == pytest.approx(before, abs=0.02)


def test_the_gripper_action_reaches_its_goal(bench):
    result = bench.call(
        bench.gripper, ParallelGripperCommand.Goal(command=JointState(position=[0.8]))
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
def test_what_the_cameras_miss_has_a_named_result(bench, fault, code, words):
    bench.inject(fault)
    bench.client.time.sleep(0.3)
    report = bench.pick()
    assert (report.code, words in report.message) == (code, True), report
    bench.assert_holds()


def test_a_far_target_is_refused_before_any_motion(bench):
    report = bench.pick(target=(0.7, 0.0))
    assert (report.code, report.phases) == (Code.OUT_OF_REACH, ("locate",))
    assert "0.66 m from the pan axis" in report.message


def test_a_cube_taken_away_gives_an_empty_grasp(bench, config):
    report = bench.pick("hover", lambda: bench.inject("cube_removed"), open_loop=True)
    assert report.code == Code.EMPTY_GRASP, report
    assert bench.joints()[:5] == pytest.approx(config.arm.home, abs=0.05)


def test_a_broken_cable_gives_bus_lost_and_the_arm_holds(bench):
    report = bench.pick("hover", lambda: bench.inject("chain_break"))
    assert report.code == Code.BUS_LOST, report
    assert "gripper" in report.message
    bench.assert_holds()


def test_a_second_mover_is_refused_by_name_and_cancel_holds(bench, config):
    def intrude():
        outcome = bench.call(bench.picker, PickPlace.Goal()).outcome
        assert (outcome.name, "pick_place" in outcome.message) == ("busy", True)
        with pytest.raises(BusyError, match="in use by pick_place"):
            bench.client.trigger("servo_driver", "home")
        raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        bench.pick("hover", intrude)
    bench.assert_holds()
    assert np.abs(bench.joints()[:5] - config.arm.home).max() > 0.2


def test_stop_overrides_a_goal_and_holds(bench):
    report = bench.pick("hover", lambda: bench.client.trigger("servo_driver", "stop"))
    assert report.code == Code.STOPPED, report
    bench.assert_holds()


def test_diagnostics_cover_every_servo_and_camera_and_say_what_to_do(bench):
    def statuses():
        bench.client.time.sleep(2.5)
        return {s.name.removeprefix("left/diagnostics: "): s for s in bench.health.status}

    healthy = statuses()
    assert set(healthy) == {*JOINTS, "arm", "wrist_camera", "overhead_camera"}
    assert [healthy[name].message for name in JOINTS] == ["Healthy."] * 6
    bench.inject("chain_break,overhead_camera_unplugged")
    bench.states.clear()
    broken = statuses()
    assert (broken["gripper"].level, broken["wrist_roll"].level) == (b"\x02", b"\x00")
    assert "the cable from the wrist_roll servo" in broken["gripper"].message
    assert "Check the camera's cable" in broken["overhead_camera"].message
    assert {v.key: v.value for v in broken["wrist_camera"].values}["rate_hz"] == "30.0"
    stamps = [seconds(state.header.stamp) for state in bench.states[-100:]]
    assert np.median(np.diff(stamps)) == pytest.approx(0.01, abs=1e-4)
    assert bench.states[-1].name == list(ARM_JOINTS)


@pytest.mark.parametrize(
    ("fault", "code"), [("chain_break", "chain_break"), ("jam", "jam"), ("", None)]
)
def test_the_diagnose_action_borrows_the_port_and_gives_it_back(bench, fault, code):
    bench.inject(fault)
    result = bench.client.diagnose(print)
    assert [(f.code, f.joint) for f in result.findings] == ([(code, "gripper")] if code else [])
    assert list(result.unchecked) == []
    bench.assert_holds()


def test_after_all_that_the_cube_goes_to_the_plate(bench):
    bench.client.trigger("twin", "twin/begin")
    report = bench.pick()
    bench.client.time.sleep(0.5)
    truth = verdict(bench.client)
    assert report.code == Code.SUCCESS, report
    assert report.phases[1:-1] == (
        *("hover", "descend", "close", "lift", "carry", "lower", "open", "retreat"),
    )
    assert truth.placed
    assert truth.error_mm < 40
