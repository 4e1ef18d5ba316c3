"""The part of the diagnostics node that puts the servos' and cameras' health on /diagnostics."""

import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo

from so101_core.joints import JOINTS
from so101_diagnostics.health.monitors import CameraWatch, Level, ServoSample, ServoWatch, Status
from so101_interfaces.msg import ServoStates
from so101_ros import convert
from so101_ros.mailbox import Mailbox
from so101_ros.runtime import So101Node

_PERIOD = 1.0  # s; the usual rate of /diagnostics
_QUEUED = 200  # messages; three periods of the fastest camera, should this node be late


class HealthPublisher:
    """It sees every reading and every frame's stamp, but wakes only once a period to do so."""

    def __init__(self, node: So101Node, port: str) -> None:
        self._node, self._port = node, port
        rest, cameras = node.config.arm.rest_temperature, node.config.cameras
        self._servos = {name: ServoWatch(index, rest) for index, name in enumerate(JOINTS)}
        self._driver: ServoStates | None = None
        self._readings = Mailbox(node, ServoStates, "servo_states", _QUEUED)
        self._cameras = {f"{n}_camera": CameraWatch(cameras.named(n).rate) for n in cameras.names}
        any_driver = QoSProfile(depth=_QUEUED, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._frames = {
            name: Mailbox(node, CameraInfo, f"{name}/camera_info", any_driver)
            for name in self._cameras
        }
        self._last = time.time(), node.time.now()
        self._statuses = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.time.every_idle(_PERIOD, self._publish)

    def _collect(self, now: float) -> None:
        # Arrivals are noted in wall time, which is not the node's on a twin.
        before, self._last = self._last, (time.time(), now)
        walls, times = zip(before, self._last, strict=True)
        for name, watch in self._cameras.items():
            for info, arrival in self._frames[name].take():
                watch.add(
                    convert.seconds(info.header.stamp), float(np.interp(arrival, walls, times))
                )
        for message, _ in self._readings.take():
            self._driver, stamp = message, convert.seconds(message.header.stamp)
            for s in message.servos:
                if s.name in self._servos:
                    readings = (
                        s.responding,
                        s.link_errors,
                        s.voltage,
                        s.temperature,
                        tuple(s.alarms),
                    )
                    self._servos[s.name].add(ServoSample(stamp, *readings, s.tracking_error))

    def _publish(self) -> None:
        self._collect(now := self._node.time.now())
        statuses = {name: watch.status(now) for name, watch in self._servos.items()}
        if self._driver is not None and statuses[JOINTS[0]].level != Level.STALE:
            fault, values = self._driver.fault, {"calibration": self._driver.calibration}
            statuses["arm"] = Status(Level.ERROR if fault else Level.OK, fault or "Ready.", values)
        statuses |= {name: watch.status(now) for name, watch in self._cameras.items()}
        messages = [
            DiagnosticStatus(
                level=bytes([status.level]),
                name=f"{self._node.get_fully_qualified_name().lstrip('/')}: {name}",
                message=status.message,
                hardware_id=name if name in self._cameras else self._port,
                values=[KeyValue(key=key, value=value) for key, value in status.values.items()],
            )
            for name, status in statuses.items()
        ]
        self._statuses.publish(DiagnosticArray(header=convert.header(now), status=messages))
