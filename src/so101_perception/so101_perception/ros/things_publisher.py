"""The part of the scene node that publishes the things without tags, while someone subscribes."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from so101_core.frames import BASE_FRAME
from so101_core.history import JointHistory
from so101_core.joints import JOINTS
from so101_core.ports import Frame, Scene
from so101_core.workcell import Workcell
from so101_interfaces.msg import DetectedObject, DetectedObjects
from so101_perception.things.colours import rgb_of
from so101_perception.things.watcher import TableWatcher
from so101_ros import convert
from so101_ros.demand import Demand
from so101_ros.runtime import So101Node

_LETTERS = 0.015  # m high
_SHAPES = {"ball": Marker.SPHERE, "cylinder": Marker.CYLINDER, "bowl": Marker.CYLINDER}
_OPACITY = {False: 1.0, True: 0.4}  # of a thing, and of a container, in which things should show


class ThingsPublisher:
    def __init__(self, node: So101Node, demand: Demand) -> None:
        self._node, self._history, self._watcher = node, JointHistory(), TableWatcher()
        self._objects = demand.output(DetectedObjects, "objects")
        self._markers = demand.output(MarkerArray, "objects/markers")
        self._joints: Any = None
        node.activity.follow(lambda active: None if active else self._listen(False))

    def look(self, workcell: Workcell, frame: Frame, scene: Scene) -> None:
        self._listen(any(each.get_subscription_count() for each in (self._objects, self._markers)))
        if (things := self._watcher.look(workcell, frame, scene, self._history)) is None:
            return
        header = convert.header(frame.stamp, BASE_FRAME)
        objects, markers = [], [Marker(header=header, action=Marker.DELETEALL)]
        for number, thing in enumerate(things):
            solid, pose = thing.solid, convert.pose_msg(thing.solid.pose)
            objects.append(DetectedObject(label=thing.label, pose=pose, size=solid.size))
            red, green, blue = rgb_of(thing.colouring.names[0])
            body = Marker(header=header, ns="things", id=number, pose=pose)
            body.type = _SHAPES.get(solid.form, Marker.CUBE)
            body.scale = Vector3(x=solid.length, y=solid.width, z=solid.height)
            body.color = ColorRGBA(r=red, g=green, b=blue, a=_OPACITY[thing.is_container])
            text = Marker(
                header=header,
                ns="labels",
                id=number,
                pose=convert.pose_msg(solid.pose),
                text=thing.label,
            )
            text.type, text.pose.position.z = Marker.TEXT_VIEW_FACING, solid.top + _LETTERS
            text.scale, text.color = Vector3(z=_LETTERS), ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
            markers += [body, text]
        self._objects.publish(DetectedObjects(header=header, objects=objects))
        self._markers.publish(MarkerArray(markers=markers))

    def _listen(self, wanted: bool) -> None:
        node = self._node
        if wanted and self._joints is None:
            self._joints = node.create_subscription(
                JointState, "joint_states", self._hear, qos_profile_sensor_data
            )
        elif not wanted and self._joints is not None:
            node.destroy_subscription(self._joints)
            self._joints, self._history = None, JointHistory()

    def _hear(self, message: JointState) -> None:
        angles = dict(zip(message.name, message.position, strict=False))
        if all(name in angles for name in JOINTS):
            self._history.add(
                convert.seconds(message.header.stamp), np.array([angles[name] for name in JOINTS])
            )
