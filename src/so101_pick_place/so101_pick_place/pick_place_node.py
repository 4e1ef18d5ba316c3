"""The pick_place node: the action pick_place."""

import math
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from so101_core.errors import BadInputError, So101Error
from so101_core.frames import BASE_FRAME, Array
from so101_core.job import JobClock
from so101_core.paths import PathPlanner
from so101_core.ports import Arrival
from so101_interfaces.action import PickPlace as PickPlaceAction
from so101_interfaces.action import ServoToGrasp
from so101_interfaces.msg import Setback
from so101_interfaces.srv import PlanFreeMove
from so101_perception.survey import verify_cameras
from so101_pick_place.moveit_planner import PLAN_SERVICE, MoveItPlanner
from so101_pick_place.open_loop import OpenLoop
from so101_pick_place.run import Ports
from so101_pick_place.sequence import PickPlace
from so101_pick_place.setbacks import first_class
from so101_pick_place.status_node import PickStatus
from so101_ros import convert
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.calls import Action
from so101_ros.feeds import CameraFeed, RosCamera, RosOverview, scene_feed
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node


@dataclass(frozen=True)
class RosServoer:
    client: Action
    clock: JobClock
    token: str
    timeout: float

    def servo_to_grasp(self, cube: Array, grasp: Array) -> Arrival:
        goal = ServoToGrasp.Goal(
            cube=convert.pose_msg(cube), grasp=convert.pose_msg(grasp), token=self.token
        )
        result = self.client.call(self.clock, goal, self.timeout)
        convert.raise_unless_success(result.outcome)
        return Arrival(convert.pose_from(result.cube), np.array(result.joint_offsets))


class PickPlaceNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("pick_place", **options)
        self._arm, self._scenes = ArmClient(self), scene_feed(self)
        self._cameras = [CameraFeed(self, name) for name in ("wrist_camera", "overhead_camera")]
        planner = self.setting("planner", "so101")
        if planner not in ("so101", "moveit"):
            raise BadInputError(f"planner is {planner!r}. Choose from: so101, moveit.")
        self._moveit = (
            self.create_client(PlanFreeMove, PLAN_SERVICE) if planner == "moveit" else None
        )
        self._alignment = AlignmentFeed(self)
        self._status = PickStatus(self, self._alignment)
        self._pbvs = Action(self, ServoToGrasp, "servo_to_grasp", "pbvs")
        self._server = JobServer(
            self, PickPlaceAction, "pick_place", self._pick_place, distance=math.nan
        )

    def finish(self) -> None:
        self._server.finish()

    def _pick_place(self, handle: Any, job: JobClock, result: Any) -> str:
        alignment, overview = self._alignment.latest, RosOverview(self._scenes, job)
        model, config = alignment.model(self.config), alignment.config(self.config)
        target = _target(handle.request.target)

        def rest() -> None:
            overview.rest()
            for feed in self._cameras:
                feed.rest()

        def enter(phase: str) -> None:
            rest()
            handle.publish_feedback(PickPlaceAction.Feedback(phase=phase))

        with self._arm.claimed(job) as arm:
            ports = Ports(
                job, arm, overview, OpenLoop(PathPlanner(model, config), arm), alignment=alignment
            )
            if not handle.request.open_loop:
                servoer = RosServoer(self._pbvs, job, arm.token, self.config.pbvs.timeout + 5)
                wrist, overhead = (RosCamera(feed, job) for feed in self._cameras)
                verify = partial(verify_cameras, wrist, overhead, job, config)
                ports = replace(ports, servoer=servoer, verify_cameras=verify, wrist=wrist)
            if self._moveit is not None:
                ports = replace(ports, planner=MoveItPlanner(self._moveit, job))
            task = PickPlace(model, config, ports, enter)
            failure = None
            try:
                return task.run(target)
            except So101Error as error:
                failure = error
                raise
            finally:
                result.distance, result.attempts = task.distance, task.attempts
                result.failure_class = first_class(task.setbacks)
                result.setbacks = [Setback(**asdict(setback)) for setback in task.setbacks]
                self._status.record(task, failure)
                rest()


def _target(stamped: Any) -> tuple[float, float] | None:
    frame, point = stamped.header.frame_id, stamped.point
    if frame == BASE_FRAME:
        return point.x, point.y
    if frame or point.x or point.y:
        raise BadInputError(f"The target's frame_id is {frame!r}. Give the target in {BASE_FRAME}.")
    return None


def main() -> None:
    run_node(PickPlaceNode)


if __name__ == "__main__":
    main()
