"""The diagnostics node: /diagnostics all the time, and the doctor as the action diagnose."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101_core.job import JobClock
from so101_diagnostics.ros.health_publisher import HealthPublisher
from so101_diagnostics.ros.questions import DIAGNOSE_ACTION, GoalOperator, Questions
from so101_hardware.bus.link import SerialLink
from so101_hardware.calibration.identify import expectation_from
from so101_interfaces.action import Diagnose
from so101_interfaces.msg import Finding
from so101_ros.claims import Claims
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

if TYPE_CHECKING:
    from so101_ros.feeds import CameraFeed


class DiagnosticsNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("diagnostics", **options)
        self._port, self._calibration = self.setting("port", ""), self.setting("calibration", "")
        self._health = HealthPublisher(self, self._port)
        self._claims, self._questions = Claims(self), Questions(self)
        self._wrist: CameraFeed | None = None
        self._server = JobServer(self, Diagnose, DIAGNOSE_ACTION, self._diagnose)

    def finish(self) -> None:
        self._server.finish()

    def _diagnose(self, handle: Any, job: JobClock, result: Any) -> str:
        # These bring OpenCV, which an idle node does without.
        from so101_diagnostics.doctor.diagnosis import diagnose, no_finding
        from so101_ros.feeds import CameraFeed, RosCamera

        if self._wrist is None and (name := self.config.cameras.wrist_name):
            self._wrist = self.run(lambda: CameraFeed(self, f"{name}_camera"))
        camera = RosCamera(self._wrist, job) if self._wrist else None
        expectation = expectation_from(Path(self._calibration) if self._calibration else None)
        connect = partial(SerialLink, self._port, self.config.arm.baud_rate)
        client = GoalOperator(self._questions, handle, job)
        operator = client if handle.request.interactive else None
        try:
            with self._claims.held(job, borrow_port=True):
                diagnosis = diagnose(
                    connect, job, self.config, expectation, operator, camera, client.enter
                )
        finally:
            if self._wrist is not None:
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
