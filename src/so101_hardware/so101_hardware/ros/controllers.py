"""The part of the servo_driver node that speaks like ros2_control's arm and gripper controllers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from so101_core.errors import BadInputError, CancelledError, So101Error
from so101_core.joints import ARM_JOINTS, GRIPPER, JOINTS
from so101_core.limits import LimitLog
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.ownership import is_token
from so101_hardware.driver.tolerances import Tolerances
from so101_hardware.ros import goal_message
from so101_hardware.ros.topics import GOALS
from so101_interfaces.msg import ServoGoals
from so101_ros import arm, convert
from so101_ros.runtime import So101Node

_FEEDBACK_PERIOD = 0.1  # s; bounds the time that feedback takes from the driver's cycles
_QUIET_AFTER_COLLISION = 0.25  # s; longer than a claim's renewal takes to tell its holder
_GOAL_TOLERANCE = 0.05  # rad, for a goal that names none and comes with no claim
_Result = FollowJointTrajectory.Result


class Controllers:
    def __init__(
        self, node: So101Node, driver: Driver, admit: Callable[[str], None], with_arm: bool
    ) -> None:
        self._node, self._driver, self._admit = node, driver, admit
        self._waiting: list[tuple[Motion, Future, Callable[[], object]]] = []
        self._next_feedback = self._muted_until = 0.0
        actions = [(ParallelGripperCommand, arm.GRIPPER_ACTION, self._grip)]
        if with_arm:
            actions.append((FollowJointTrajectory, arm.FOLLOW_ACTION, self._follow))
            node.create_subscription(
                JointTrajectory, arm.ARM_STREAM, partial(self._stream_arm, self._start_arm), 1
            )
        for kind, name, execute in actions:
            ActionServer(
                node,
                kind,
                name,
                execute,
                cancel_callback=lambda _handle: CancelResponse.ACCEPT,
                callback_group=ReentrantCallbackGroup(),
                result_timeout=10,
            )
        node.create_subscription(JointState, arm.GRIPPER_STREAM, self._stream_gripper, 1)
        newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        node.create_subscription(ServoGoals, GOALS, partial(self._stream_arm, self._steer), newest)

    def ended(self, motion: Motion, each_cycle: Callable[[], object]) -> Future:
        future, motion.awaited = Future(executor=self._node.executor), True
        self._waiting.append((motion, future, each_cycle))
        return future

    def update(self, now: float) -> None:
        if self._driver.arm.backing_off and not self._driver.arm.motion.awaited:
            self._muted_until = now + _QUIET_AFTER_COLLISION
        for motion, future, each_cycle in self._waiting:
            if not motion.done:
                each_cycle()
            if motion.done:
                future.set_result(None)
        self._waiting = [entry for entry in self._waiting if not entry[0].done]
        if now >= self._next_feedback:
            self._next_feedback = now + _FEEDBACK_PERIOD

    def _start_arm(self, message: JointTrajectory, tolerances: Tolerances | None = None) -> Motion:
        """Only an action's goal has tolerances, and somebody who waits for it."""
        self._admit(message.header.frame_id)
        trajectory, start = convert.trajectory_from(message), convert.seconds(message.header.stamp)
        delay = start - self._node.time.now() if start else 0.0
        goal_message.require_timely(delay, trajectory.duration)
        return self._driver.follow(trajectory, delay, tolerances is not None, tolerances)

    def _start_gripper(self, message: JointState) -> Motion:
        self._admit(message.header.frame_id)
        if len(message.position) != 1 or list(message.name) not in ([], [JOINTS[GRIPPER]]):
            raise BadInputError("A gripper command takes one position, for the joint 'gripper'.")
        if any(message.velocity) or len(message.effort) > 1:
            raise BadInputError(
                "The jaw's speed cannot be chosen.", "Give no velocity, and at most one effort."
            )
        effort = message.effort[0] if message.effort else None
        return self._driver.grip(message.position[0], effort or None)

    def _steer(self, message: ServoGoals) -> Motion:
        self._admit(message.header.frame_id)
        if not 0 < message.seconds <= 1:
            raise BadInputError(f"{GOALS} gives {message.seconds} s.", "Give more than 0, up to 1.")
        return self._driver.steer_by_policy(
            message.goal.astype(float), max(message.seconds, PERIOD), message.poses
        )

    def _stream_arm(self, start: Callable[[Any], Motion], message: Any) -> None:
        """A stream that collided goes on until its sender is told, so it must pause first."""
        if (now := self._node.time.now()) < self._muted_until:
            self._muted_until = now + _QUIET_AFTER_COLLISION
        else:
            self._stream(start, message)

    def _stream_gripper(self, message: JointState) -> None:
        self._stream(self._start_gripper, message)

    def _stream(self, start: Callable[[Any], Motion], message: Any) -> None:
        try:
            start(message)
        except So101Error as error:
            self._node.warn(error)

    async def _run(
        self,
        handle: Any,
        start: Callable[[], Motion],
        halt: Callable[[So101Error], None],
        feedback: Callable[[], Any],
        limits: LimitLog,
    ) -> Motion:
        def each_cycle() -> None:
            limits.add(self._driver.limit, PERIOD)
            if handle.is_cancel_requested:
                halt(CancelledError("The goal was cancelled. The arm holds its pose."))
            elif self._node.time.now() >= self._next_feedback:
                handle.publish_feedback(feedback())

        try:
            motion = start()
            await self.ended(motion, each_cycle)
        except So101Error as error:
            self._node.warn(error)
            motion = Motion(done=True, error=error)
        if motion.error is None:
            handle.succeed()
        else:
            (handle.canceled if handle.is_cancel_requested else handle.abort)()
        return motion

    async def _follow(self, handle: Any) -> Any:
        goal, driver, limits = handle.request, self._driver, LimitLog()
        # Our own clients judge where the arm has got to by its cameras.
        default = math.nan if is_token(goal.trajectory.header.frame_id) else _GOAL_TOLERANCE
        motion = await self._run(
            handle,
            lambda: self._start_arm(goal.trajectory, goal_message.tolerances_from(goal, default)),
            lambda reason: driver.arm.halt_where_it_is(reason, driver.joints()),
            self._tracking,
            limits,
        )
        if motion.error is None:
            return _Result(error_string=str(limits))
        text = f"{convert.error_string(motion.error)} {limits}".strip()
        return _Result(error_code=goal_message.error_code(goal, motion.error), error_string=text)

    async def _grip(self, handle: Any) -> Any:
        motion = await self._run(
            handle,
            lambda: self._start_gripper(handle.request.command),
            lambda reason: self._driver.gripper.halt(reason, self._driver.joints()[GRIPPER]),
            lambda: ParallelGripperCommand.Feedback(state=self._jaw()),
            LimitLog(),
        )
        reached = motion.error is None and not motion.stalled
        return ParallelGripperCommand.Result(
            state=self._jaw(), stalled=motion.stalled, reached_goal=reached
        )

    def _tracking(self) -> Any:
        desired, actual = self._driver.arm.reference, self._driver.joints()[:5]
        points = {"desired": desired, "actual": actual, "error": desired - actual}
        return FollowJointTrajectory.Feedback(
            header=convert.header(self._node.time.now()),
            joint_names=ARM_JOINTS,
            **{
                key: JointTrajectoryPoint(positions=convert.doubles(q)) for key, q in points.items()
            },
        )

    def _jaw(self) -> JointState:
        header, position = convert.header(self._node.time.now()), self._driver.joints()[GRIPPER]
        return JointState(header=header, name=[JOINTS[GRIPPER]], position=[float(position)])
