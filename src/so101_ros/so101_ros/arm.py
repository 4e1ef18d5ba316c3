"""The Arm port over the servo driver's topics and actions."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from so101_core.errors import BlockedError, BusLostError, StoppedError
from so101_core.frames import Array
from so101_core.history import JointHistory
from so101_core.job import JobClock, wait_for
from so101_core.joints import GRIPPER, JOINTS
from so101_core.limits import Limit
from so101_core.ports import Efforts, GripResult
from so101_core.trajectory import Trajectory
from so101_interfaces.msg import ServoStates
from so101_ros import convert
from so101_ros.calls import Action
from so101_ros.claims import DRIVER, RENEW_PERIOD, Claims
from so101_ros.planned_path import PlannedPath
from so101_ros.runtime import So101Node

FOLLOW_ACTION = "arm_controller/follow_joint_trajectory"
ARM_STREAM = "arm_controller/joint_trajectory"
GRIPPER_ACTION = "gripper_controller/gripper_cmd"
GRIPPER_STREAM = "gripper_controller/joint_command"

_STALE_AFTER = 0.8  # s; bounds the age of a reading that a job may act on
_UNGOVERNED_PACE = 0.6  # of the planned speed, which servos on 5 V can keep
_SPARE_TIME = 10.0  # s; bounds how much longer than planned a slowed move may take
_MATCHING_TIME = 5.0  # s; DDS may take 3 s to match a new subscription


def goal_mark(token: str) -> bytes:
    """How a claim's goal ids begin. Beneath ros2_control, the id is all that the driver sees."""
    return hashlib.sha256(token.encode()).digest()[:6]


class ArmClient:
    """A node's connections to the driver. It hears the arm while the node is active."""

    def __init__(self, node: So101Node) -> None:
        self._node, self.history = node, JointHistory()
        self.angles: dict[str, float] = {}
        """The latest, of the joints whose servos answer."""
        node.subscribe_while_active(
            JointState, "joint_states", self._on_joints, qos_profile_sensor_data
        )
        self.servos: ServoStates | None = None
        node.subscribe_while_active(ServoStates, "servo_states", self._on_servos, 1)
        node.activity.follow(self._forget)
        self.follow = Action(node, FollowJointTrajectory, FOLLOW_ACTION, DRIVER)
        self.grip = Action(node, ParallelGripperCommand, GRIPPER_ACTION, DRIVER)
        self.arm_stream = node.create_publisher(JointTrajectory, ARM_STREAM, 1)
        self.gripper_stream = node.create_publisher(JointState, GRIPPER_STREAM, 1)
        self.claims, self.path = Claims(node), PlannedPath(node)

    @contextmanager
    def claimed(self, job: JobClock, token: str = "") -> Iterator["RosArm"]:
        """The arm, for this job alone. With a token, under a claim that its giver keeps alive."""
        with nullcontext(token) if token else self.claims.held(job) as granted:
            # If the driver stays silent, the first question to the arm says so.
            wait_for(job, lambda: (self.angles and self.servos) or None, _MATCHING_TIME)
            yield RosArm(self, job, granted)

    @property
    def pace(self) -> float:
        """Our driver slows a move that the servos cannot keep up with. ros2_control does not."""
        manager = "controller_manager", self._node.get_namespace()
        return _UNGOVERNED_PACE if manager in self._node.get_node_names_and_namespaces() else 1.0

    def _forget(self, _active: bool) -> None:
        self.history, self.angles, self.servos = JointHistory(), {}, None

    def _on_servos(self, message: ServoStates) -> None:
        self.servos = message

    def _on_joints(self, message: JointState) -> None:
        angles = self.angles = dict(zip(message.name, message.position, strict=False))
        if all(name in angles for name in JOINTS):
            time = convert.seconds(message.header.stamp)
            self.history.add(time, np.array([angles[name] for name in JOINTS]))


class RosArm:
    def __init__(self, client: ArmClient, clock: JobClock, token: str) -> None:
        self._client, self._clock, self.token = client, clock, token

    def joints(self) -> Array:
        def fresh() -> Array | None:
            latest = self._client.history.latest()
            return latest[1] if latest and self._clock.now() - latest[0] < _STALE_AFTER else None

        joints = wait_for(self._clock, fresh, _STALE_AFTER)
        if joints is None:
            raise BusLostError(
                "joint_states has stopped.",
                "Check the arm's power and cables, and that the servo_driver node runs.",
            )
        return joints

    def joints_at(self, time: float) -> Array:
        self.joints()
        return self._client.history.at(time)

    def limit(self) -> Limit:
        states = self._client.servos
        return Limit.NONE if states is None else Limit(states.limit)

    def follow(self, trajectory: Trajectory) -> None:
        trajectory = trajectory.slowed(self._client.pace)
        goal = FollowJointTrajectory.Goal(trajectory=convert.trajectory_msg(trajectory, self.token))
        timeout = trajectory.duration + _SPARE_TIME
        self._client.path.show(trajectory)
        succeeded, result = self._client.follow.attempt(
            self._clock, goal, timeout, self.joints, mark=goal_mark(self.token)
        )
        if not succeeded:
            if convert.names_a_code(result.error_string):
                raise convert.error_from_string(result.error_string)
            self._await_reason()
            reason = result.error_string or "it was cancelled"
            raise BlockedError(f"arm_controller ended the move: {reason}.", "Clear the arm's way.")

    def stream(self, trajectory: Trajectory) -> None:
        self._client.arm_stream.publish(convert.trajectory_msg(trajectory, self.token))

    def efforts(self) -> Efforts:
        states = wait_for(self._clock, lambda: self._client.servos, _STALE_AFTER)
        if states is None:
            raise BusLostError("Nothing comes on servo_states.", "Check that servo_driver runs.")
        by_name = {servo.name: servo for servo in states.servos}
        duties, currents, volts = np.array(
            [(s.load, s.current, s.voltage) for s in (by_name[name] for name in JOINTS)]
        ).T
        return Efforts(duties, currents, float(np.median(volts)))

    def grip(self, position: float, effort: float | None = None) -> GripResult:
        goal = ParallelGripperCommand.Goal(command=self._jaw(position))
        goal.command.effort = convert.doubles([effort] if effort else [])
        result = self._client.grip.call(self._clock, goal, _SPARE_TIME, self.joints)
        if not (result.reached_goal or result.stalled):
            self._await_reason()
            raise StoppedError(
                "The gripper's move was cut short.", "The servo_driver's log says why."
            )
        return GripResult(result.state.position[0], result.stalled)

    def start_grip(self, position: float) -> None:
        self._client.gripper_stream.publish(self._jaw(position))

    def _await_reason(self) -> None:
        """For a result that does not hold the driver's reason. The next renewal raises it."""
        self._clock.sleep(5 * RENEW_PERIOD)

    def _jaw(self, position: float) -> JointState:
        header = Header(frame_id=self.token)
        return JointState(header=header, name=[JOINTS[GRIPPER]], position=[float(position)])
