"""What the page shows, from the graph's topics alone. The twin's truth is not among them."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Path
from visualization_msgs.msg import Marker

from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS
from so101_core.layout import table_tags
from so101_diagnostics.health.monitors import Level
from so101_interfaces.action import PickPlace
from so101_interfaces.msg import ServoStates
from so101_ros.alignment import LATCHED, AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.convert import seconds
from so101_ros.planned_path import PATH_TOPIC
from so101_ros.runtime import So101Node
from so101_sim.faults.fault_names import FAULT_KINDS
from so101_web.arm_messages import arm_setting, item_content, rows
from so101_web.jaw_watch import JawWatch
from so101_web.ros.camera_previews import CameraPreviews
from so101_web.sightings import Sightings
from so101_web.table_memory import TableMemory

_STALE_HEALTH = 10.0  # wall s; ten periods of /diagnostics
_PATH_LINGERS = 0.5  # s after its planned end, since the guard may slow the arm
_LATE = 0.02  # s; two of the driver's periods


class GraphView:
    def __init__(
        self, node: So101Node, arm: ArmClient, alignment: AlignmentFeed, twin: bool
    ) -> None:
        self._node, self._arm, self._alignment, self._twin = node, arm, alignment, twin
        self._health: dict[str, dict[str, str]] = {}
        self._heard, self._phase = 0.0, ""
        self._path: Any = None
        self._reach: list[list[float]] = []
        self._memory = TableMemory()
        self._jaw = JawWatch(float(node.config.arm.nominal.lower[GRIPPER]))
        self._prefix = node.resolve_topic_name("diagnostics").lstrip("/") + ": "
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 10)
        node.create_subscription(ServoStates, "servo_states", self._on_servos, 1)
        node.create_subscription(Path, PATH_TOPIC, lambda path: setattr(self, "_path", path), 1)
        node.create_subscription(Marker, "scene/reach", self._on_reach, LATCHED)
        feedback = PickPlace.Impl.FeedbackMessage
        node.create_subscription(feedback, "pick_place/_action/feedback", self._on_phase, 10)
        self._previews = CameraPreviews(node, alignment, arm, Sightings(self._memory))

    def close(self) -> None:
        self._previews.close()

    def pictures(self) -> Mapping[int, bytes]:
        return self._previews.pictures()

    def setting(self) -> dict[str, Any]:
        config = self._node.config
        faults = {
            name: {"meaning": kind.meaning, "joints": [JOINTS[index] for index in kind.joints]}
            for name, kind in FAULT_KINDS.items()
        }
        return arm_setting(config, self._previews.names) | {
            "faults": faults if self._twin else None
        }

    def state(self) -> dict[str, Any]:
        now, servos, workcell = self._node.time.now(), self._arm.servos, self._alignment.workcell
        known, model, q = self._arm.angles, workcell.model, self._joints()
        tool, client = model.tool_pose(q), servos.mover if servos else ""
        self._phase = self._phase if client == "pick_place" else ""
        poses = self._path.poses if self._path and client else []
        ahead = poses and seconds(poses[-1].header.stamp) + _PATH_LINGERS > now
        reading = self._arm.history.latest()
        return {
            "time": round(now, 3),
            "late": reading is not None and now - reading[0] > _LATE,
            "angles": [known.get(name) for name in JOINTS],
            "bodies": [rows(pose) for pose in model.bodies(q)],
            "tool": tool[:3, 3].round(4).tolist(),
            "servos": {
                servo.name: [servo.load, servo.temperature, servo.voltage]
                for servo in (servos.servos if servos else ())
                if servo.responding
            },
            "jaws": {"gap": round(self._jaw.gap, 4), "pressing": self._jaw.pressing},
            "health": self._health if time.monotonic() - self._heard < _STALE_HEALTH else {},
            "client": "" if client == self._node.get_name() else client,
            "fault": servos.fault if servos else "",
            "aligned": workcell.aligned,
            "table_height": workcell.config.table.height,
            "corner_tags": [rows(pose) for pose in table_tags(workcell.config.table).values()],
            "phase": self._phase,
            "path": [_xyz(pose.pose.position) for pose in poses] if ahead else [],
            "reach": self._reach,
            "things": [item_content(item) for item in self._memory.items(tool)],
            "cameras": dict(self._previews.states),
        }

    def _joints(self) -> Array:
        """A silent servo is shown as it lies when parked."""
        known, parked = self._arm.angles, (*self._node.config.arm.park, 0)
        return np.array([known.get(*pair) for pair in zip(JOINTS, parked, strict=True)])

    def _on_servos(self, message: ServoStates) -> None:
        """Here and not in `state`, so that no grasp is missed while the tabs are slow or closed."""
        servo = next((each for each in message.servos if each.name == JOINTS[GRIPPER]), None)
        if servo is not None and servo.responding and servo.name in self._arm.angles:
            q = self._joints()
            self._jaw.add(seconds(message.header.stamp), float(q[GRIPPER]), servo.load)
            tool = self._alignment.workcell.model.tool_pose(q)
            self._memory.feel(tool, self._jaw.gap, servo.load)

    def _on_health(self, message: DiagnosticArray) -> None:
        ours = {
            status.name.removeprefix(self._prefix): {
                "level": Level(status.level[0]).name.lower(),
                "message": status.message,
            }
            for status in message.status
            if status.name.startswith(self._prefix)
        }
        if ours:
            self._health, self._heard = ours, time.monotonic()

    def _on_reach(self, marker: Marker) -> None:
        self._reach = [_xyz(point) for point in marker.points]

    def _on_phase(self, message: Any) -> None:
        self._phase = message.feedback.phase


def _xyz(point: Any) -> list[float]:
    return [round(point.x, 3), round(point.y, 3), round(point.z, 3)]
