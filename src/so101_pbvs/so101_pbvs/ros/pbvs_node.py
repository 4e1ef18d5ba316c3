"""The pbvs node: the action servo_to_grasp.

What needs OpenCV is imported at its first use, since an idle node is smaller without it.
"""

from dataclasses import asdict
from typing import Any

from so101_core.errors import BadInputError
from so101_core.frames import length
from so101_core.job import JobClock
from so101_interfaces.action import ServoToGrasp
from so101_pbvs.descent import ServoProgress
from so101_ros import convert
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.feeds import CameraFeed, RosCamera
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

_NEAREST_GRASP = 0.005  # m; the tool's origin is on the fixed jaw, and so outside the cube
_FARTHEST_GRASP = 0.15  # m; several cubes


class PbvsNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("pbvs", **options)
        name = self.config.cameras.wrist_name
        self._arm, self._wrist = ArmClient(self), name and CameraFeed(self, f"{name}_camera")
        self._alignment = AlignmentFeed(self)
        self._server = JobServer(self, ServoToGrasp, "servo_to_grasp", self._servo)

    def finish(self) -> None:
        self._server.finish()

    def _servo(self, handle: Any, job: JobClock, result: Any) -> str:
        from so101_pbvs.servo import VisualServo

        goal = handle.request
        cube, grasp = convert.pose_from(goal.cube), convert.pose_from(goal.grasp)
        if not _NEAREST_GRASP < length(cube[:3, 3] - grasp[:3, 3]) < _FARTHEST_GRASP:
            raise BadInputError(
                f"Give the cube's pose, and a grasp beside it, within {_FARTHEST_GRASP} m."
            )

        def report(progress: ServoProgress) -> None:
            handle.publish_feedback(ServoToGrasp.Feedback(**asdict(progress)))

        self.config.cameras.require("wrist")
        assert self._wrist
        with self._arm.claimed(job, goal.token) as arm, self._wrist.detections.listening():
            workcell = self._alignment.wait_for_workcell(job)
            workcell.require_same_rig()
            servo = VisualServo(workcell, job, arm, RosCamera(self._wrist, job), report)
            arrival = servo.servo_to_grasp(cube, grasp)
        result.cube, result.joint_offsets = convert.pose_msg(arrival.cube), arrival.joint_offsets
        return "The jaws are around the cube."


def main() -> None:
    run_node(PbvsNode)


if __name__ == "__main__":
    main()
