"""The part of the servo_driver node that publishes the links on TF, and the tool's pose."""

import math
from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import PoseStamped, TransformStamped
from tf2_msgs.msg import TFMessage

from so101_core.frames import BASE_FRAME, Array, inverse, quaternion
from so101_core.joints import GRIPPER, JOINTS
from so101_core.kinematics import ArmModel
from so101_ros import convert
from so101_ros.alignment import LATCHED
from so101_ros.namespaces import STATIC_TF_TOPIC, TF_DEPTH, TF_TOPIC
from so101_ros.runtime import So101Node

TOOL_POSE_TOPIC = "tool_pose"


class LinkFrames:
    """The frames are the URDF's, where the aligned model has them."""

    def __init__(self, node: So101Node, model: ArmModel, now: float) -> None:
        self._tool = node.create_publisher(PoseStamped, TOOL_POSE_TOPIC, 10)
        self._moving = node.create_publisher(TFMessage, TF_TOPIC, TF_DEPTH)
        self._fixed = node.create_publisher(TFMessage, STATIC_TF_TOPIC, LATCHED)
        self.publishers = self._tool, self._moving, self._fixed
        self.use(model, now)

    def use(self, model: ArmModel, now: float) -> None:
        self._model, zero, fixed = model, np.zeros(len(JOINTS)), []
        self._joints: dict[str, tuple[TransformStamped, list[float]]] = {}
        """Each one's message, and its rotation at an angle of 0."""
        for joint in model.description.joints.values():
            parent, child = (model.link_pose(zero, link) for link in (joint.parent, joint.child))
            origin = inverse(parent) @ child
            message = convert.transform_msg(convert.header(now, joint.parent), joint.child, origin)
            if joint.limits is None:
                fixed.append(message)
            else:
                self._joints[joint.name] = message, quaternion(origin).tolist()
        self._fixed.publish(TFMessage(transforms=fixed))

    def publish(self, now: float, joints: Array, live: Sequence[int]) -> None:
        """`live` are the joints whose servos answer. It costs nothing while nobody subscribes."""
        if self._tool.get_subscription_count() and set(range(GRIPPER)) <= set(live):
            pose = convert.pose_msg(self._model.tool_pose(joints))
            self._tool.publish(PoseStamped(header=convert.header(now, BASE_FRAME), pose=pose))
        if not self._moving.get_subscription_count():
            return
        stamp, transforms = convert.time_msg(now), []
        for index in live:
            message, (x, y, z, w) = self._joints[JOINTS[index]]
            # The product of that rotation, and of a turn about the joint's z.
            c, s = math.cos(joints[index] / 2), math.sin(joints[index] / 2)
            message.header.stamp, turn = stamp, message.transform.rotation
            turn.x, turn.y, turn.z, turn.w = (
                c * x + s * y,
                c * y - s * x,
                c * z + s * w,
                c * w - s * z,
            )
            transforms.append(message)
        self._moving.publish(TFMessage(transforms=transforms))
