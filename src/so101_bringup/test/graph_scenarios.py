"""What a running graph on the twin must do, however it was started."""

import json

import numpy as np
import pytest
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from so101.jobs.pick_request import PickRequest
from so101.ros.session import GraphSession
from so101_core.errors import BusyError, CancelledError, Code
from so101_core.joints import JOINTS
from so101_hardware.ros.topics import DRIVER_STATES
from so101_interfaces.action import PickPlace
from so101_interfaces.msg import ServoStates
from so101_ros.arm import ARM_STREAM, FOLLOW_ACTION, GRIPPER_ACTION
from so101_ros.calls import Action, Service
from so101_sim.judge import Verdict


def verdict(client):
    return Verdict(**json.loads(client.trigger("twin", "twin/verdict")))


class GraphProbe:
    def __init__(self, client):
        self.client = client
        self.states, self.servos, self.health = [], None, {}
        client.create_subscription(JointState, "joint_states", self._on_joints, 100)
        client.create_subscription(ServoStates, "servo_states", self._on_servos, 1)
        client.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 10)
        self.driver_states = []
        beneath = client.count_publishers(client.resolve_topic_name(DRIVER_STATES))
        own = DRIVER_STATES if beneath else "joint_states"
        client.create_subscription(JointState, own, self.driver_states.append, 1)
        self.parameters = Service(client, SetParameters, "twin/set_parameters", "twin")
        self.follow = Action(client, FollowJointTrajectory, FOLLOW_ACTION, "server")
        self.gripper = Action(client, ParallelGripperCommand, GRIPPER_ACTION, "server")
        self.picker = Action(client, PickPlace, "pick_place", "server")
        self.stream = client.create_publisher(JointTrajectory, ARM_STREAM, 1)

    def _on_joints(self, message):
        """ros2_control's broadcaster has an order of its own."""
        angles = dict(zip(message.name, message.position, strict=True))
        message.name = [name for name in JOINTS if name in angles]
        message.position = [angles[name] for name in message.name]
        self.states.append(message)

    def _on_servos(self, message):
        self.servos = message

    def _on_health(self, message):
        self.health |= {status.name: status for status in message.status}

    def inject(self, faults):
        parameter = Parameter("faults", value=faults).to_parameter_msg()
        request = SetParameters.Request(parameters=[parameter])
        assert self.parameters.call(self.client.wall, request).results[0].successful

    def reset(self):
        self.inject("")
        self.client.time.sleep(0.7)
        self.client.trigger("servo_driver", "home", 60)
        self.client.time.sleep(0.3)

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

        return self.client.pick_place(PickRequest(**options), enter, watch)

    def assert_holds(self):
        self.client.time.sleep(1.0)
        before = self.joints()
        self.client.time.sleep(0.4)
        assert np.abs(self.joints() - before).max() < 0.02
        assert self.servos.mover == ""
        assert verdict(self.client).violation is None


def a_pick(probe):
    probe.client.trigger("twin", "twin/begin")
    report = probe.pick()
    probe.client.time.sleep(0.5)
    truth = verdict(probe.client)
    assert report.code == Code.SUCCESS, report
    first_attempt = report.phases[1 : report.phases.index("check")]
    assert " ".join(first_attempt) == "hover descend close lift carry lower open retreat"
    # This arm is not aligned and lands about `pick.precision` off, so it may place the cube again.
    assert {(s.phase, s.failure_class) for s in report.setbacks} <= {("check", "perception_offset")}
    assert truth.placed
    assert truth.error_mm < 40


def a_cancel(probe):
    home = probe.joints()

    def intrude():
        outcome = probe.call(probe.picker, PickPlace.Goal()).outcome
        assert (outcome.name, "pick_place" in outcome.message) == ("busy", True)
        with pytest.raises(BusyError, match="in use by pick_place"):
            probe.client.trigger("servo_driver", "home")
        raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        probe.pick("hover", intrude)
    probe.assert_holds()
    assert np.abs(probe.joints() - home)[:5].max() > 0.2


def a_gripper_fault(probe):
    report = probe.pick("hover", lambda: probe.inject("chain_break"))
    assert report.code == Code.BUS_LOST, report
    assert "gripper" in report.message
    probe.assert_holds()
    findings = GraphSession(probe.client).diagnose(print, ask=False).findings
    assert [(found.code, found.joint) for found in findings] == [("chain_break", "gripper")]


def a_clean_shutdown(log, joints, park):
    """Given what the graph printed, and the last joints that it published."""
    assert "The arm is parked, and its torque is off." in log
    assert "Traceback" not in log
    assert joints[:5] == pytest.approx(park, abs=0.3)
