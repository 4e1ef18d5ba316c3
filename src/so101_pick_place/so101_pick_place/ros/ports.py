"""The part of a node that fills a pick's ports from the graph."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from so101_core.alignment import Alignment
from so101_core.errors import BadInputError
from so101_core.frames import CAMERAS, Array
from so101_core.job import JobClock
from so101_core.paths import PathPlanner
from so101_core.ports import DescentResult
from so101_interfaces.action import ServoToGrasp
from so101_interfaces.srv import PlanFreeMove
from so101_perception.scene.survey import verify_cameras
from so101_pick_place.open_loop import OpenLoop
from so101_pick_place.ros.moveit_planner import PLAN_SERVICE, MoveItPlanner
from so101_pick_place.run import PickPorts
from so101_ros import convert
from so101_ros.arm import ArmClient, RosArm
from so101_ros.calls import Action
from so101_ros.feeds import CameraFeed, RosCamera, RosSceneSource, scene_feed
from so101_ros.runtime import So101Node


@dataclass(frozen=True)
class RosServoer:
    client: Action
    clock: JobClock
    token: str
    timeout: float

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        goal = ServoToGrasp.Goal(
            cube=convert.pose_msg(cube), grasp=convert.pose_msg(grasp), token=self.token
        )
        result = self.client.call(self.clock, goal, self.timeout)
        convert.raise_unless_success(result.outcome)
        return DescentResult(convert.pose_from(result.cube), np.array(result.joint_offsets))


def uses_moveit(node: So101Node) -> bool:
    """By the parameter `planner`, which this declares."""
    planner = node.setting("planner", "so101")
    if planner not in ("so101", "moveit"):
        raise BadInputError(f"planner is {planner!r}. Choose from: so101, moveit.")
    return bool(planner == "moveit")


class PickClients:
    def __init__(self, node: So101Node, moveit: bool) -> None:
        self._config = node.config
        self.arm, self._scenes = ArmClient(node), scene_feed(node)
        self.wrist, self.overhead = (CameraFeed(node, f"{n}_camera") for n in CAMERAS)
        self._moveit = node.create_client(PlanFreeMove, PLAN_SERVICE) if moveit else None
        self._pbvs = Action(node, ServoToGrasp, "servo_to_grasp", "pbvs")

    def ports(
        self, job: JobClock, arm: RosArm, alignment: Alignment, open_loop: bool = False
    ) -> PickPorts:
        alignment.require_same_rig(self._config)
        model, config = alignment.model(self._config), alignment.config(self._config)
        descent = OpenLoop(PathPlanner(model, config), arm)
        ports = PickPorts(job, arm, RosSceneSource(self._scenes, job), descent, alignment=alignment)
        if not open_loop:
            servoer = RosServoer(self._pbvs, job, arm.token, config.pbvs.timeout + 5)
            wrist, overhead = RosCamera(self.wrist, job), RosCamera(self.overhead, job)
            verify = partial(verify_cameras, wrist, overhead, job, config)
            ports = replace(ports, servoer=servoer, verify_cameras=verify, wrist=wrist)
        if self._moveit is not None:
            ports = replace(ports, planner=MoveItPlanner(self._moveit, job))
        return ports

    def rest(self) -> None:
        """Stop listening to the scene and the cameras, until a port is next asked."""
        self._scenes.request(False)
        self.wrist.rest()
        self.overhead.rest()
