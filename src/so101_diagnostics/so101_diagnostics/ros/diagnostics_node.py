"""The diagnostics node: /diagnostics all the time, and the doctor as the action diagnose."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from so101_core.frames import CAMERAS
from so101_core.job import JobClock
from so101_core.joints import JOINTS
from so101_diagnostics.doctor.diagnosis import diagnose, no_finding
from so101_diagnostics.health.monitors import CameraWatch, Level, ServoSample, ServoWatch, Status
from so101_hardware.bus.link import SerialLink
from so101_hardware.calibration.identify import expectation_from
from so101_interfaces.action import Diagnose
from so101_interfaces.msg import Finding, ServoStates
from so101_ros import convert
from so101_ros.claims import Claims
from so101_ros.feeds import CameraFeed, RosCamera
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

_PERIOD = 1.0


class DiagnosticsNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("diagnostics", **options)
        self._port, self._calibration = self.setting("port", ""), self.setting("calibration", "")
        rest = self.config.arm.rest_temperature
        self._servos = {name: ServoWatch(index, rest) for index, name in enumerate(JOINTS)}
        self._driver: ServoStates | None = None
        self.create_subscription(ServoStates, "servo_states", self._on_servos, 10)
        self._cameras: dict[str, CameraWatch] = {}
        for name in CAMERAS:
            watch = self._cameras[f"{name}_camera"] = CameraWatch(
                self.config.cameras.named(name).rate
            )
            topic, receive = f"{name}_camera/camera_info", partial(self._on_frame, watch)
            self.create_subscription(CameraInfo, topic, receive, qos_profile_sensor_data)
        self._statuses = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_timer(_PERIOD, self._publish)
        self._claims, self._wrist = Claims(self), CameraFeed(self, "wrist_camera")
        self._server = JobServer(self, Diagnose, "diagnose", self._diagnose)

    def finish(self) -> None:
        self._server.finish()

    def _on_servos(self, message: ServoStates) -> None:
        self._driver, time = message, convert.seconds(message.header.stamp)
        for s in message.servos:
            if s.name in self._servos:
                readings = s.responding, s.link_errors, s.voltage, s.temperature, tuple(s.alarms)
                self._servos[s.name].add(ServoSample(time, *readings, s.tracking_error))

    def _on_frame(self, watch: CameraWatch, info: CameraInfo) -> None:
        watch.add(convert.seconds(info.header.stamp), self.time.now())

    def _publish(self) -> None:
        now = self.time.now()
        statuses = {name: watch.status(now) for name, watch in self._servos.items()}
        if self._driver is not None and statuses[JOINTS[0]].level != Level.STALE:
            fault, values = self._driver.fault, {"calibration": self._driver.calibration}
            statuses["arm"] = Status(Level.ERROR if fault else Level.OK, fault or "Ready.", values)
        statuses |= {name: watch.status(now) for name, watch in self._cameras.items()}
        messages = [
            DiagnosticStatus(
                level=bytes([status.level]),
                name=f"{self.get_fully_qualified_name().lstrip('/')}: {name}",
                message=status.message,
                hardware_id=name if name in self._cameras else self._port,
                values=[KeyValue(key=key, value=value) for key, value in status.values.items()],
            )
            for name, status in statuses.items()
        ]
        self._statuses.publish(DiagnosticArray(header=convert.header(now), status=messages))

    def _diagnose(self, handle: Any, job: JobClock, result: Any) -> str:
        expectation = expectation_from(Path(self._calibration) if self._calibration else None)

        def enter(step: str) -> None:
            handle.publish_feedback(Diagnose.Feedback(step=step))

        connect = partial(SerialLink, self._port, self.config.arm.baud_rate)
        camera = RosCamera(self._wrist, job)
        try:
            with self._claims.held(job, borrow_port=True):
                diagnosis = diagnose(connect, job, self.config, expectation, None, camera, enter)
        finally:
            self._wrist.rest()
        result.unchecked = diagnosis.unchecked
        result.findings = [
            Finding(**asdict(found) | {"joint": found.joint or ""}) for found in diagnosis.findings
        ]
        causes = (f"{found.evidence} {found.next_step}" for found in diagnosis.findings)
        return next(causes, no_finding(diagnosis.unchecked))


def main() -> None:
    run_node(DiagnosticsNode)


if __name__ == "__main__":
    main()
