"""The part of the servo_driver node that sits beneath ros2_control's arm_controller."""

import math
from collections.abc import Callable

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.qos import qos_profile_action_status_default
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from so101_core.errors import BusyError, NodeLostError, So101Error
from so101_core.joints import ARM_JOINTS
from so101_core.trajectory import Trajectory
from so101_hardware.driver.driver import Driver
from so101_hardware.driver.following import Following
from so101_hardware.driver.ownership import Ownership
from so101_hardware.ros.topics import DRIVER_COMMANDS
from so101_ros import convert
from so101_ros.arm import ARM_STREAM, FOLLOW_ACTION, goal_mark
from so101_ros.runtime import So101Node

_SILENCE = 0.5  # s without a command, which is 50 cycles, after which the controller counts as gone
_CALL_BACK_PERIOD = 0.1  # s; gives the controller time to obey before it is told again
_OUR_OWN = "servo_driver"
_ACTIVE = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)


class BeneathRos2Control:
    """The controller takes anyone's goal, so we watch who sends it what, and cancel intruders."""

    def __init__(
        self, node: So101Node, driver: Driver, ownership: Ownership, admit: Callable[[str], None]
    ) -> None:
        self._node, self._driver, self._ownership, self._admit = node, driver, ownership, admit
        self._following = Following(driver)
        self._heard = self._called_back = -math.inf
        self._active: dict[bytes, GoalStatus] = {}
        node.create_subscription(JointState, DRIVER_COMMANDS, self._on_command, 1)
        node.create_subscription(JointTrajectory, ARM_STREAM, self._on_stream, 10)
        status = f"{FOLLOW_ACTION}/_action/status"
        node.create_subscription(
            GoalStatusArray, status, self._on_goals, qos_profile_action_status_default
        )
        self._cancel = node.create_client(CancelGoal, f"{FOLLOW_ACTION}/_action/cancel_goal")
        self._stream = node.create_publisher(JointTrajectory, ARM_STREAM, 1)

    @property
    def in_step(self) -> bool:
        return self._following.in_step

    def check(self) -> None:
        if self._node.time.now() - self._heard > _SILENCE:
            raise NodeLostError(
                "ros2_control's arm_controller sends no commands, and the arm holds. Wait for it "
                "to start, or look at controller_manager's log."
            )

    def _on_command(self, message: JointState) -> None:
        self._node.time.reached(convert.seconds(message.header.stamp))
        # The plugin names the gripper too, which has no command, and sends NaN before activation.
        angles = dict(zip(message.name, message.position, strict=False))
        position = np.array([angles.get(name, math.nan) for name in ARM_JOINTS])
        if np.isfinite(position).all():
            self._heard = self._node.time.now()
        elif not self._following.in_step:
            return
        try:
            self._following.offer(position)
        except So101Error as error:
            self._node.warn(error)
            self._ownership.revoke(error)
        if not self._following.in_step:
            self._call_back()

    def _call_back(self) -> None:
        """End the controller's goals, and send it to where the arm is."""
        if (now := self._node.time.now()) - self._called_back < _CALL_BACK_PERIOD:
            return
        self._called_back = now
        for goal in self._active.values():
            self._cancel.call_async(CancelGoal.Request(goal_info=goal.goal_info))
        if self._following.may_resume:
            here = Trajectory(np.array([0.01]), self._driver.arm.reference[None])
            self._stream.publish(convert.trajectory_msg(here, _OUR_OWN))

    def _on_stream(self, message: JointTrajectory) -> None:
        if message.header.frame_id != _OUR_OWN:
            self._vet(message.header.frame_id)

    def _on_goals(self, message: GoalStatusArray) -> None:
        goals = {
            bytes(g.goal_info.goal_id.uuid): g for g in message.status_list if g.status in _ACTIVE
        }
        new, self._active = goals.keys() - self._active.keys(), goals
        token = self._ownership.token
        for goal in new:
            self._vet(token if token and goal.startswith(goal_mark(token)) else "")

    def _vet(self, token: str) -> None:
        try:
            self._admit(token)
        except So101Error as error:
            self._node.warn(error)
            # The controller has dropped the rightful client's trajectory for this one.
            self._ownership.revoke(
                BusyError("Another client of arm_controller cut in. The arm holds its pose.")
            )
            self._driver.halt(error)
            self._following.break_off()
            self._called_back = -math.inf
            self._call_back()
