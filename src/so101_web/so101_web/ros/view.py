"""What the page shows, from the graph's topics alone. The twin's truth is not among them."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Path
from visualization_msgs.msg import Marker

from so101_core.frames import Array, transform
from so101_core.joints import JOINTS
from so101_core.layout import table_tags
from so101_diagnostics.health.monitors import Level
from so101_interfaces.action import PickPlace
from so101_pick_place.sequence import PHASES
from so101_ros.alignment import LATCHED, AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.convert import seconds
from so101_ros.planned_path import PATH_TOPIC
from so101_ros.runtime import So101Node
from so101_sim.faults.fault_names import FAULT_KINDS
from so101_web.ros.camera_previews import CameraPreviews

_STALE_HEALTH = 10.0  # wall s; ten periods of /diagnostics
_PATH_LINGERS = 0.5  # s after its planned end, since the guard may slow the arm
_LATE = 0.02  # s; two of the driver's periods
_CARRYING = ("lift", "carry", "lower")


class GraphView:
    def __init__(
        self, node: So101Node, arm: ArmClient, alignment: AlignmentFeed, twin: bool
    ) -> None:
        self._node, self._arm, self._alignment, self._twin = node, arm, alignment, twin
        self._model = node.config.arm.nominal
        self._health: dict[str, dict[str, str]] = {}
        self._heard, self._phase = 0.0, ""
        self._path: Any = None
        self._seen: dict[str, Array | None] = dict.fromkeys(("cube", "plate"))
        self._reach: list[list[float]] = []
        self._prefix = node.resolve_topic_name("diagnostics").lstrip("/") + ": "
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 10)
        node.create_subscription(Path, PATH_TOPIC, lambda path: setattr(self, "_path", path), 1)
        node.create_subscription(Marker, "scene/reach", self._on_reach, LATCHED)
        feedback = PickPlace.Impl.FeedbackMessage
        node.create_subscription(feedback, "pick_place/_action/feedback", self._on_phase, 10)
        self._previews = CameraPreviews(node, alignment, arm)

    def close(self) -> None:
        self._previews.close()

    def pictures(self) -> Mapping[int, bytes]:
        return self._previews.pictures()

    def setting(self) -> dict[str, Any]:
        model, config = self._model, self._alignment.workcell.config
        boxes = [
            {
                "body": model.mounts[link.name][0],
                "pose": _rows(model.mounts[link.name][1] @ box.link_from_box),
                "half": box.half_size.tolist(),
                "colour": box.rgba[:3].tolist(),
            }
            for link in model.description.links.values()
            for box in link.boxes
        ]
        faults = {
            name: {"meaning": kind.meaning, "joints": [JOINTS[index] for index in kind.joints]}
            for name, kind in FAULT_KINDS.items()
        }
        return {
            "joints": list(zip(JOINTS, model.lower.tolist(), model.upper.tolist(), strict=True)),
            "boxes": boxes,
            "table": config.table.model_dump(),
            "corner_tags": [_rows(pose) for pose in table_tags(config.table).values()],
            "cube": config.cube.size,
            "plate": config.plate.size,
            "jaw_opening": config.pick.jaw_opening,
            "cameras": self._previews.names,
            "tag_readers": config.cameras.tag_readers,
            "fixed_camera": config.cameras.fixed_name,
            "phases": PHASES,
            "faults": faults if self._twin else None,
        }

    def state(self) -> dict[str, Any]:
        now, servos = self._node.time.now(), self._arm.servos
        known, model = self._arm.angles, self._alignment.workcell.model
        # A silent servo is shown as it lies when parked.
        q = np.array(
            [
                known.get(*pair)
                for pair in zip(JOINTS, (*self._node.config.arm.park, 0), strict=True)
            ]
        )
        tool, client = model.tool_pose(q), servos.mover if servos else ""
        self._phase = self._phase if client == "pick_place" else ""
        poses = self._path.poses if self._path and client else []
        ahead = poses and seconds(poses[-1].header.stamp) + _PATH_LINGERS > now
        reading = self._arm.history.latest()
        return {
            "time": round(now, 3),
            "late": reading is not None and now - reading[0] > _LATE,
            "angles": [known.get(name) for name in JOINTS],
            "bodies": [_rows(pose) for pose in model.bodies(q)],
            "tool": tool[:3, 3].round(4).tolist(),
            "servos": {
                servo.name: [servo.load, servo.temperature, servo.voltage]
                for servo in (servos.servos if servos else ())
                if servo.responding
            },
            "health": self._health if time.monotonic() - self._heard < _STALE_HEALTH else {},
            "client": client,
            "fault": servos.fault if servos else "",
            "aligned": self._alignment.workcell.aligned,
            "phase": self._phase,
            "path": [_xyz(pose.pose.position) for pose in poses] if ahead else [],
            "reach": self._reach,
            **self._things(bool(client), tool),
            "things": self._previews.things,
            "tags": self._previews.tags,
        }

    def _things(self, at_work: bool, tool: Array) -> dict[str, Any]:
        """An arm at work hides them, so they then stay where last seen, or in its jaws."""
        for name, last in self._seen.items():
            pose = getattr(self._previews.scene, name, None)
            self._seen[name] = last if pose is None and at_work else pose
        if self._phase in _CARRYING and self._seen["cube"] is not None:
            self._seen["cube"] = tool @ transform((-self._node.config.cube.size / 2, 0, 0))
        return {name: None if pose is None else _rows(pose) for name, pose in self._seen.items()}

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


def _rows(pose: Array) -> list[list[float]]:
    return list(pose[:3].round(4).tolist())


def _xyz(point: Any) -> list[float]:
    return [round(point.x, 3), round(point.y, 3), round(point.z, 3)]
